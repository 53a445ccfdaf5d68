// Starts fsmls for Go files. The colours come from the grammar, and all else from the server.

const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient, SemanticTokensRegistrationType } = require("vscode-languageclient/node");

const run = promisify(execFile);
const goFiles = [{ scheme: "file", language: "go" }];

/** @type {LanguageClient | undefined} */
let client;

/** The latest start or stop. Each waits for the one before it, so there is never a second client. */
let turn = Promise.resolve();

/** @type {vscode.Disposable | undefined} The server's semantic tokens, if they had to be registered again. */
let tokensAgain;

/** @returns {string[]} the folders in which the Go extension's settings put the go command */
function goFolders() {
  const settings = vscode.workspace.getConfiguration("go");
  /** @type {string} */
  const command = settings.get("alternateTools.go") ?? "";
  /** @type {string} */
  const root = settings.get("goroot") ?? "";
  return [path.dirname(command), path.join(root, "bin")].filter((folder) => path.isAbsolute(folder));
}

/**
 * Returns the environment for the server. Its PATH also has the folder of go, and the one that go install writes to.
 * @returns {Promise<NodeJS.ProcessEnv>}
 */
async function environment() {
  const folders = [...goFolders(), process.env.PATH];
  try {
    const { stdout } = await run("go", ["env", "GOBIN", "GOPATH"], { env: withPath(folders) });
    const [bin, gopath] = stdout.split(/\r?\n/);
    folders.push(bin || path.join(gopath.split(path.delimiter)[0], "bin"));
  } catch {
    // The server may not need the PATH to be found, and says so itself if it cannot run go.
  }
  return withPath(folders);
}

/**
 * @param {(string | undefined)[]} folders
 * @returns {NodeJS.ProcessEnv}
 */
function withPath(folders) {
  return { ...process.env, PATH: folders.join(path.delimiter) };
}

/**
 * @param {string[]} args of the server
 * @returns {{ tags?: string }} the Go extension's build tags, unless the server has a flag of its own for them
 */
function initializationOptions(args) {
  /** @type {string} */
  const tags = vscode.workspace.getConfiguration("go").get("buildTags") ?? "";
  if (tags.trim() === "" || args.some((arg) => /^--?tags(=|$)/.test(arg))) {
    return {};
  }
  return {
    tags: tags
      .trim()
      .split(/[\s,]+/)
      .join(","),
  };
}

/** @returns {boolean} whether gopls colours Go files. VS Code takes a file's semantic tokens from only one server. */
function goplsHasTokens() {
  const settings = vscode.workspace.getConfiguration().get("gopls", {});
  return Object.entries(settings).some(([name, on]) => name.endsWith("semanticTokens") && on);
}

/** Whether comeFirst is asking for tokens, which calls this extension's own provider too. */
let asking = false;

/**
 * Makes sure that VS Code shows the server's tokens. It takes them from the provider that was registered last,
 * even if that gives an empty list, as gopls does while its own are turned off.
 *
 * @param {vscode.TextDocument} document for which the server has tokens
 */
async function comeFirst(document) {
  const provider = client?.getFeature(SemanticTokensRegistrationType.method).getProvider(document)?.full;
  const legend = client?.initializeResult?.capabilities.semanticTokensProvider?.legend;
  if (asking || !provider || !legend) {
    return;
  }
  asking = true;
  try {
    /** @type {vscode.SemanticTokens | undefined} */
    const shown = await vscode.commands.executeCommand("vscode.provideDocumentSemanticTokens", document.uri);
    if (shown?.data.length === 0) {
      tokensAgain?.dispose();
      tokensAgain = vscode.languages.registerDocumentSemanticTokensProvider(goFiles, provider, legend);
    }
  } finally {
    asking = false;
  }
}

/** @type {import("vscode-languageclient/node").Middleware} */
const middleware = {
  async provideDocumentSemanticTokens(document, cancellation, next) {
    if (goplsHasTokens()) {
      return null;
    }
    const tokens = await next(document, cancellation);
    if (tokens?.data.length) {
      void comeFirst(document);
    }
    return tokens;
  },
};

async function start() {
  /** @type {string[]} */
  const [command = "fsmls", ...args] = vscode.workspace.getConfiguration("fsmgen").get("server", []);
  try {
    const options = { cwd: vscode.workspace.workspaceFolders?.[0].uri.fsPath, env: await environment() };
    await run(command, [...args, "-h"], options); // The client's own message would not say what to do.
    client = new LanguageClient(
      "fsmls",
      "fsmgen",
      { command, args, options },
      {
        documentSelector: goFiles,
        initializationOptions: initializationOptions(args),
        middleware,
      },
    );
    await client.start();
  } catch (error) {
    const advice = 'Run "go install ./cmd/fsmls" in a clone of fsmgen, or set fsmgen.server.';
    vscode.window.showErrorMessage(`fsmgen cannot start ${command}. ${advice} ${error}`);
  }
}

async function stop() {
  const running = client;
  client = undefined;
  tokensAgain?.dispose();
  if (running?.isRunning()) {
    await running.stop();
  }
}

/** @returns {Promise<void>} */
function restart() {
  turn = turn.then(stop).then(start, start); // A server that fails to stop is no reason to go without one.
  return turn;
}

function generateHere() {
  const uri = vscode.window.activeTextEditor?.document.uri.toString() ?? "";
  return vscode.commands.executeCommand("fsmgen.generate", uri);
}

/** @param {vscode.ConfigurationChangeEvent} change */
function followSettings(change) {
  const sections = ["fsmgen", "go.buildTags", "go.goroot", "go.alternateTools"];
  if (sections.some((section) => change.affectsConfiguration(section))) {
    void restart();
  }
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("fsmgen.restart", restart),
    vscode.commands.registerCommand("fsmgen.generateHere", generateHere),
    vscode.workspace.onDidChangeConfiguration(followSettings),
  );
  await restart();
}

/** @returns {Promise<void>} */
function deactivate() {
  turn = turn.then(stop);
  return turn;
}

module.exports = { activate, deactivate };
