// Ways to make and change elements. Text only ever goes in as text.

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {...(Node | string)} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Changes nothing if the text is the same, so that a selection stays.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * Gives an element the colour that a state has everywhere.
 * @param {HTMLElement} element
 * @param {number} state
 */
export function coloured(element, state) {
  element.style.setProperty("--hue", String((state * 137.5) % 360));
  return element;
}

/** @type {WeakMap<Element, string>} */
const keys = new WeakMap();

/**
 * Gives a parent one child for each item. Those whose keys stay are kept, and so keep the focus and take clicks.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item, index: number) => unknown} key
 * @param {(item: Item) => HTMLElement} create
 * @param {(element: HTMLElement, item: Item) => void} [update]
 */
export function fill(parent, items, key, create, update) {
  const wanted = items.map((item, i) => JSON.stringify(key(item, i)));
  const old = new Map(
    Array.from(parent.children, (child) => [keys.get(child), /** @type {HTMLElement} */ (child)]),
  );
  const staying = new Set(wanted);
  old.forEach((child, name) => staying.has(name ?? "") || child.remove());
  let next = parent.firstElementChild;
  items.forEach((item, i) => {
    const child = old.get(wanted[i]) ?? create(item);
    keys.set(child, wanted[i]);
    if (child === next) {
      next = next.nextElementSibling;
    } else {
      parent.insertBefore(child, next);
    }
    update?.(child, item);
  });
}

/**
 * @param {string} className
 * @param {() => void} press
 * @param {...(Node | string)} children
 */
export function button(className, press, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", press);
  return element;
}
