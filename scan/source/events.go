package source

import "github.com/vetgate/vetgate/scan/fact"

// Data may be left in one place, for a function that was handed over earlier to take up later.

// noteEvent remembers a listener of an emitter, or calls those of an event with what it carries, if that matters.
func (in *interpreter) noteEvent(c *call) {
	event, isKnown := c.arg(0).known()
	if !isKnown || c.receiver.madeBy == nil || c.receiver.handle != nil {
		return
	}
	maker := c.receiver.madeBy
	if c.name != "emit" && c.arg(1).function() != nil {
		if maker.listeners == nil {
			maker.listeners = new(object)
		}
		maker.listeners.merge(event, c.arg(1))
	} else if c.name == "emit" && maker.listeners != nil && isSensitive(taintOf(c.args)) {
		if listeners, _ := maker.listeners.get(event); listeners != nil {
			in.apply(listeners, c.again(c.argsFrom(1)...))
		}
	}
}

// noteTimer remembers a function of the target's own that is called again and again.
func (in *interpreter) noteTimer(c *call) {
	const mostTimers = 16
	if f := c.arg(0).function(); c.name == "setInterval" && f != nil && !in.inTests && f.scope.module.uncalled() == fact.Own && len(in.timers) < mostTimers {
		in.timers = append(in.timers, f)
	}
}

// fireTimers calls those functions once more, now that the rest of the code has filled their queues.
func (in *interpreter) fireTimers() {
	timers := in.timers
	in.repeating = true
	for _, f := range timers {
		in.callRoot(root{trigger: fact.InScript}, f, func() { in.invoke(f, &call{node: f.node, scope: f.scope}) })
	}
	in.timers, in.repeating = nil, false
}
