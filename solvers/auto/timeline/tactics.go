package timeline

import "math"

// tactic is a way to come by a trial: probes, or strides with one of the orders.
type tactic struct {
	order  func(*chain) []int32 // nil for probes
	stride float64              // moves

	gain, work, tries float64 // lately
}

const mostTactics = 3

func (p *problem) newTactics() []tactic {
	tactics := []tactic{{}, {order: (*chain).freshOrder, stride: 1}}
	if p.patches {
		tactics = append(tactics, tactic{order: (*chain).patchedOrder, stride: 1})
	}
	return tactics
}

// note lets all tactics forget alike, or one that is seldom tried would live on the easy gains of the start.
func (c *chain) note(tried *tactic, gain float64, work int64) {
	const memory = 200 // replays
	fading := max(1-float64(work)/(memory*float64(c.replayWork())), 0.5)
	for i := range c.tactics {
		t := &c.tactics[i]
		t.gain, t.work, t.tries = fading*t.gain, fading*t.work, fading*t.tries
	}
	tried.gain, tried.work, tried.tries = tried.gain+gain, tried.work+float64(work), tried.tries+1
}

// pickTactic shares the work by the square of what each tactic gains for it, and leaves none without.
func (c *chain) pickTactic() *tactic {
	var odds [mostTactics]float64
	squares := 0.0
	for i := len(c.tactics) - 1; i >= 0; i-- { // probes are the dearest to try
		t := &c.tactics[i]
		if !(t.work > 0) {
			return t
		}
		rate := t.gain / t.work
		odds[i], squares = rate*rate, squares+rate*rate
	}
	const least = 0.05
	total := 0.0
	for i, t := range c.tactics {
		share := least
		if squares > 0 {
			share = max(odds[i]/squares, least)
		}
		total += share * t.tries / t.work
		odds[i] = total
	}
	picked := 0
	for draw := total * c.random.Float64(); picked+1 < len(c.tactics) && draw >= odds[picked]; {
		picked++
	}
	return &c.tactics[picked]
}

func (t *tactic) adaptStride(kept bool, tasks int) {
	const success, pace = 0.2, 0.2 // the share of strides to keep, and how quickly the stride adapts
	change := -success
	if kept {
		change++
	}
	t.stride = min(max(t.stride*math.Exp(pace*change), 1), 1+float64(tasks)/8)
}
