package parse

import (
	"go/token"
	"slices"
	"strings"
)

func (l *line) on() {
	if len(l.lexemes) > 0 && l.lexemes[0].kind == token.MUL {
		l.fail(l.lexemes[0].start, "on needs its events by name: only ignore takes *")
	}
	l.list("an event")
	if len(l.lexemes) > 0 {
		x := l.lexemes[0]
		switch {
		case x.kind == token.LPAREN:
			closer := l.lexemes[slices.IndexFunc(l.lexemes, func(y lexeme) bool {
				return y.kind == token.RPAREN && y.depth == 0
			})]
			l.suggest(x.start, closer.end, "",
				"a rule does not list the event's parameters: those of its //fsm:params are in scope already")
		case x.text == "when":
			l.mend(x.start, x.end, "if", "the condition of an on rule starts with if")
		}
	}
	l.outcome()
}

func (l *line) when() {
	l.Cond = l.expression("a condition", l.clause())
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
	l.period()
	l.outcome()
}

func (l *line) every() {
	l.period()
	l.condition()
	if len(l.lexemes) > 0 && l.lexemes[0].kind == arrow {
		l.fail(l.lexemes[0].start, "every takes no target: use after to leave a state")
	}
	l.action()
	if l.Go == nil {
		l.expected("do and an action")
	}
}

func (l *line) period() {
	join := func(lexemes []lexeme) string {
		var words []string
		for _, x := range lexemes {
			words = append(words, x.text)
		}
		return strings.Join(words, " ")
	}
	l.TimeWords = join(l.lexemes[:l.clause()])
	l.OtherWords = join(l.lexemes[l.clause():])
	l.Time = l.expression("a time", l.clause())
}

func (l *line) done() {
	l.condition()
	if !l.accept("->") {
		l.expected("-> and a target (without one, use //fsm:enter on the final state)")
	}
	l.target()
	l.action()
}

func (l *line) ignore() {
	l.All = l.accept("*")
	if !l.All {
		l.list("an event or *")
	}
}

func (l *line) buffer() {
	l.list("an event")
	if l.accept("for") {
		l.Time = l.expression("a time", l.clause())
	}
}

// outcome reads [if COND] [-> TARGET] [do STMTS].
func (l *line) outcome() {
	l.condition()
	if l.accept("->") {
		l.target()
	}
	l.action()
	if l.Target == nil && l.Go == nil {
		l.expected("-> and a target, or do and an action")
	}
}

func (l *line) condition() {
	if l.accept("if") {
		l.Cond = l.expression("a condition", l.clause())
	}
}

func (l *line) action() {
	if l.accept("do") {
		l.statements()
	}
}

// clause returns how many lexemes come before the next if, for, -> or do that starts a clause.
func (l *line) clause() int {
	for i, x := range l.lexemes {
		if x.kind == arrow && x.depth == 0 {
			return i
		}
		followsOperand := i > 0 && x.depth == 0 && l.lexemes[i-1].endsOperand()
		if followsOperand && slices.Contains([]string{"if", "for", "do"}, x.text) {
			return i
		}
	}
	return len(l.lexemes)
}

// choice returns how many lexemes come before the word of in a computed target. It returns 0 if the target is
// not computed.
func (l *line) choice() int {
	target := l.lexemes[:l.clause()]
	for i := 1; i+1 < len(target); i++ {
		if x := target[i]; x.text == "of" && x.depth == 0 && target[i-1].endsOperand() {
			return i
		}
	}
	return 0
}

func (l *line) target() {
	t := &Target{}
	l.Target = t
	modifier := func(word string) bool {
		if l.choice() == 0 {
			return l.clause() > 1 && l.accept(word)
		}
		return l.choice() > 1 && l.lexemes[1].start > l.lexemes[0].end && l.accept(word) // not push(x), nor history.last
	}
	if l.choice() == 0 && l.accept("pop") {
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
	if n := l.choice(); n > 0 {
		t.Pick = l.expression("a state", n)
		l.accept("of")
		t.States = l.nameList("a state")
	} else {
		t.States = []Name{l.identifier("a state")}
		nameEnd := int(t.States[0].Pos-l.base) + len(t.States[0].Name)
		if len(l.lexemes) > 0 && l.lexemes[0].start == nameEnd && strings.ContainsAny(l.lexemes[0].text, ".([") {
			l.fail(int(t.States[0].Pos-l.base),
				"a target that Go computes needs the states that it can be: add of and their names")
		}
	}
	if l.clause() > 0 && l.lexemes[0].kind != token.IF && l.lexemes[0].text != "do" {
		l.expected("do and an action, or the end of the line")
	}
}
