package auto

import "slices"

// tuning is a recipe with the value of its plan.
type tuning struct {
	recipe
	value float64
}

// dial is one of the terms.
type dial func(*terms) *float64

// termsMatter is false where there is no machine to choose, or the instance is too large for a tariff.
func (p *portfolio) termsMatter() bool {
	return p.in.NumMachines() > 1 && p.buildWork() <= affordableWork
}

// dials lists the terms that can change a plan, the likeliest to gain first.
func (p *portfolio) dials() (dials []dial) {
	if !p.termsMatter() {
		return nil
	}
	if p.weighsCostAgainstMakespan() {
		dials = append(dials, func(t *terms) *float64 { return &t.haste })
	}
	if p.rushMayGain() {
		dials = append(dials, func(t *terms) *float64 { return &t.rush })
	}
	if p.in.HasFailures() {
		dials = append(dials, func(t *terms) *float64 { return &t.caution })
	}
	if p.thriftMatters() {
		dials = append(dials, func(t *terms) *float64 { return &t.thrift })
	}
	return append(dials, func(t *terms) *float64 { return &t.patience })
}

func (p *portfolio) weighsCostAgainstMakespan() bool {
	return slices.Max(p.w.perCoreSecond) > 0 && p.w.perMakespan > 0
}

// rushMayGain reports whether tasks that think only of price would fill the queues, and leave later ones no choice.
func (p *portfolio) rushMayGain() bool { return ushers(p.in) && slices.Max(p.w.perCoreSecond) > 0 }

// thriftMatters is false where a task takes the same from others on every machine.
func (p *portfolio) thriftMatters() bool { return !p.in.Uniform() || p.in.Tasks.Cores != nil }

// tune turns one dial after another by a factor, until none gains.
func (p *portfolio) tune(best *tuning, factor float64) {
	dials := p.dials()
	for turn, settled := 0, 0; settled < len(dials); turn++ {
		if d := dials[turn%len(dials)]; p.turn(best, d, factor) || p.turn(best, d, 1/factor) {
			settled = 0
		}
		settled++
	}
}

// turn multiplies one term again and again, and reports whether that gained.
func (p *portfolio) turn(best *tuning, d dial, factor float64) (gained bool) {
	for {
		trial := best.terms
		*d(&trial) *= factor
		if !p.tryTerms(best, trial) {
			return gained
		}
		gained = true
	}
}

// aim tries makespans to aim at, around mct's.
func (p *portfolio) aim(best *tuning) {
	if !p.weighsCostAgainstMakespan() || !p.termsMatter() {
		return
	}
	trial := best.terms
	for _, slack := range []float64{1, 1.15, 0.9, 1.4, 2, 4} {
		trial.haste, trial.target = 1, slack*p.span
		p.tryTerms(best, trial)
	}
}

// tryTerms takes the terms if they give a better plan by more than a trifle.
func (p *portfolio) tryTerms(best *tuning, trial terms) bool {
	const trifle = 1e-4
	value := p.try([]builder{recipe{best.build, trial}.builder()})[0]
	if !(value < (1-trifle)*best.value) {
		return false
	}
	best.terms, best.value = trial, value
	return true
}
