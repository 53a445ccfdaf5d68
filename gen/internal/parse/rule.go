package parse

import (
	"go/token"
	"slices"
)

func (l *line) on() {
	if len(l.lexemes) > 0 && l.lexemes[0].kind == token.MUL {
		l.fail(l.lexemes[0].start, "on needs its events by name: only ignore takes *")
	}
	l.list("an event")
	if len(l.lexemes) > 0 {
		switch x := l.lexemes[0]; {
		case x.kind == token.LPAREN:
			l.fail(x.start, "a rule does not list the event's parameters: those of its //fsm:params are in scope already")
		case x.text == "when":
			l.fail(x.start, "the condition of an on rule starts with if")
		}
	}
	l.outcome()
}

func (l *line) when() {
	l.Cond = l.expression("a condition")
	if len(l.lexemes) > 0 && l.lexemes[0].kind == token.IF {
		l.leftover()
	}
	if !l.accept("->") {
		l.expected("-> and a target (without one, use //fsm:update if … { … })")
	}
	l.target()
	l.action()
}

func (l *line) after() {
	l.Time = l.expression("a time")
	l.outcome()
}

func (l *line) ignore() {
	if l.All = l.accept("*"); !l.All {
		l.list("an event or *")
	}
}

func (l *line) buffer() {
	l.list("an event")
	if l.accept("for") {
		l.Time = l.expression("a time")
	}
}

// outcome reads [if COND] [-> TARGET] [do STMTS].
func (l *line) outcome() {
	if l.accept("if") {
		l.Cond = l.expression("a condition")
	}
	if l.accept("->") {
		l.target()
	}
	l.action()
	if l.Target == nil && l.Go == nil {
		l.expected("-> and a target, or do and an action")
	}
}

func (l *line) action() {
	if l.accept("do") {
		l.statements()
	}
}

// clause returns how many lexemes come before the next if, for, -> or do that separates.
func (l *line) clause() int {
	for i, x := range l.lexemes {
		if x.kind == arrow && x.depth == 0 {
			return i
		}
		if i > 0 && x.depth == 0 && l.lexemes[i-1].endsOperand() && slices.Contains([]string{"if", "for", "do"}, x.text) {
			return i
		}
	}
	return len(l.lexemes)
}

func (l *line) target() {
	t := &Target{}
	l.Target = t
	modifier := func(word string) bool { return l.clause() > 1 && l.accept(word) }
	if l.accept("pop") {
		t.Stack = "pop"
		return
	}
	for _, word := range []string{"push", "clear"} {
		if t.Stack == "" && modifier(word) {
			t.Stack = word
		}
	}
	if modifier("deep") {
		if !modifier("history") {
			l.expected("history and a state")
		}
		t.History = "deep history"
	} else if modifier("history") {
		t.History = "history"
	}
	t.State = l.identifier("a state")
	if l.clause() > 0 && l.lexemes[0].kind != token.IF && l.lexemes[0].text != "do" {
		l.expected("do and an action, or the end of the line")
	}
}
