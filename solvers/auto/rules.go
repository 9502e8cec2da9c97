package auto

import (
	"context"
	"math"
	"slices"

	"github.com/cloudsched/cloudsched/solvers/list"
)

// builder's answer is empty if it cannot make one or ctx ends.
type builder func(ctx context.Context) answer

// recipe is one of our rules on certain terms.
type recipe struct {
	build func(context.Context, terms) answer
	terms
}

func (r recipe) builder() builder {
	return func(ctx context.Context) answer { return r.build(ctx, r.terms) }
}

func buildersOf(rules []recipe) (builders []builder) {
	for _, r := range rules {
		builders = append(builders, r.builder())
	}
	return builders
}

// rules lists ours, the likeliest to win first.
func (p *portfolio) rules() []recipe {
	in := p.in
	// A tariff looks at every machine for every task, and mct need not.
	if p.buildWork() > affordableWork {
		order := p.orders[0]
		if in.HasArrivals() {
			order = in.ArrivalOrder()
		}
		return []recipe{{build: func(ctx context.Context, _ terms) answer { return answer{plan: list.MCTInOrder(ctx, in, order)} }}}
	}
	var ushered, assigned, dispatched []recipe
	orders := p.orders
	if in.HasArrivals() {
		assigned, orders = []recipe{p.assigning(in.ArrivalOrder())}, append(slices.Clone(orders), in.ArrivalOrder())
	}
	for _, order := range orders {
		if dispatched = append(dispatched, p.dispatching(order)); !in.HasArrivals() {
			assigned = append(assigned, p.assigning(order))
		}
		if ushers(in) {
			ushered = append(ushered, p.ushering(order))
		}
	}
	if in.Plain() {
		return assigned
	}
	if in.Redirects() { // a dispatcher does not heed the queues' room
		return slices.Concat(ushered, assigned, dispatched)
	}
	return append(dispatched, assigned...)
}

func (p *portfolio) assigning(order []int32) recipe {
	return recipe{func(ctx context.Context, t terms) answer { return answer{plan: p.newTariff(t).assign(ctx, order)} }, p.likelyTerms()}
}

func (p *portfolio) ushering(order []int32) recipe {
	likely := p.likelyTerms()
	if p.rushMayGain() {
		likely.rush = 0.3
	}
	return recipe{func(ctx context.Context, t terms) answer { return answer{plan: p.newTariff(t).usher(ctx, order)} }, likely}
}

// dispatching starts with little patience, since a task that waits is passed by others that the
// dispatcher does not foresee. In a matrix, though, a machine that is slow for one task is fast for another.
func (p *portfolio) dispatching(order []int32) recipe {
	likely := p.likelyTerms()
	if p.in.Tasks.Times == nil {
		likely.patience = 0.1
	}
	return recipe{func(ctx context.Context, t terms) answer {
		return answer{plan: dispatch(ctx, p.newTariff(t), order, p.lookahead())}
	}, likely}
}

func (p *portfolio) likelyTerms() terms {
	likely := terms{patience: 1, haste: 1, caution: 1}
	if p.weighsCostAgainstMakespan() {
		likely.haste = 0.1
	}
	if p.thriftMatters() { // the longer the queues, the more tasks want what one takes
		likely.thrift = math.Sqrt(0.01 + p.queueDepth)
	}
	return likely
}

// lookahead keeps a dispatcher to a small share of the time.
func (p *portfolio) lookahead() lookahead {
	n, m, affordable := p.in.NumTasks(), p.in.NumMachines(), 1<<27 // run times to look at
	if limit := p.request.Meter.Budget().Time; limit > 0 {
		timely := limit.Nanoseconds() / 256
		if p.in.Tasks.Memory != nil { // most that have the cores then lack the memory
			timely *= 8
		}
		affordable = int(min(int64(affordable), timely))
	}
	if p.reacts { // it plays once for each draw
		affordable /= len(p.seeds)
	}
	window := 2 * m
	if p.in.Tasks.Cores != nil || p.in.Tasks.Memory != nil {
		window += 256 // a small task far back may fill a gap
	}
	// With only a few refusals, the first tasks use them up and leave cores idle. That is worth some time to avoid.
	const fewest, few, stretch = 2, 10, 3
	refusals := max(affordable/(n*(m+4)), min(stretch*affordable/(n*(m+4)), few), fewest)
	return lookahead{window: min(window, max(16*affordable/n, fewest)), meanRefusals: refusals}
}
