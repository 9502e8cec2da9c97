package auto

import (
	"context"
	"slices"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/online"
	"github.com/cloudsched/cloudsched/solvers/search"
)

// policyMayGain reports whether a policy has more freedom than a plan: it can react to a failure,
// and keep a task at the interface, where it fills no queue, shares no core and wakes no machine.
func policyMayGain(in *model.Instance, objective model.Objective) bool {
	if costIsSeparable(in, objective) {
		return false
	}
	return in.HasFailures() || in.HasQueueLimits() || objective[model.MAD] > 0 ||
		slices.ContainsFunc(in.Machines, func(m model.Machine) bool { return m.TimeShared || m.Wake != nil })
}

// reactingShare is the most of a budget that goes to policies.
const reactingShare = 0.5

// planOrReact answers with the best policy, unless the best plan is as good.
func planOrReact(ctx context.Context, request *solvers.Request) (solvers.Solution, error) {
	p := newPortfolio(request, newWeights(request.Instance, request.Objective))
	p.tryPolicies()
	reacting := p.best.policy()
	reacting.Bound, reacting.Optimal = p.floor, p.atFloor() && !request.Instance.HasFailures()
	if p.atFloor() || (request.Meter.Done() && request.From == nil) {
		return reacting, nil
	}
	request.Meter.Reserve(p.replayTime)
	planned, err := bestPlan(ctx, request)
	if err != nil || search.Better(p.best.value, (<-p.judges).score(context.WithoutCancel(ctx), answer{plan: planned.Plan}).value) {
		return reacting, err
	}
	return planned, nil
}

// tryPolicies tries the reactor in each order and the papers' policies, and tunes the reactor.
func (p *portfolio) tryPolicies() {
	p.reacts, p.seeds = true, p.seeds[:p.affordableDraws()]
	p.survey()
	p.measure()
	rules := p.reactingRules()
	builders := append(buildersOf(rules), p.policies()...)
	p.begin(builders[0](p.request.Meter.Context()))
	values := append([]float64{p.best.value}, p.try(builders[1:])...)
	if len(rules) > 0 && !p.finished() && (p.in.HasFailures() || p.aheadOfItsPlan(values[0])) {
		p.tuneBest(rules, values)
	}
}

// affordableDraws leaves time to score some dozens of policies, each of which plays every draw anew.
func (p *portfolio) affordableDraws() int {
	limit := p.request.Meter.Budget().Time
	if limit == 0 {
		return len(p.seeds)
	}
	const (
		policies            = 32
		perTask, perMachine = 500, 40 // nanoseconds
	)
	play := float64(p.in.NumTasks()) * float64(perTask+perMachine*p.in.NumMachines())
	return int(min(max(reactingShare*float64(limit)/(policies*play), 1), float64(len(p.seeds))))
}

// aheadOfItsPlan reports whether the first reactor, of this value, beats the plan by the same rule.
// If not, its freedom gains nothing here, and the time is better spent on the plan.
func (p *portfolio) aheadOfItsPlan(value float64) bool {
	planned := p.build(p.dispatching(p.orders[0]).builder(), 1)
	p.request.Meter.Spend(int64(len(planned)))
	return len(planned) > 0 && search.Better(value, planned[0].value)
}

func (p *portfolio) reactingRules() (rules []recipe) {
	if p.buildWork() > affordableWork {
		return nil
	}
	orders, ahead := p.orders, p.lookahead()
	if p.in.HasArrivals() {
		orders = append(slices.Clone(orders), p.in.ArrivalOrder())
	}
	for _, order := range orders {
		rule := p.dispatching(order)
		rule.build = func(_ context.Context, t terms) answer {
			return answer{policy: func() solvers.Solution {
				return solvers.Solution{Policy: newReactor(p.newTariff(t), order, ahead), PolicyName: "dispatch"}
			}}
		}
		rules = append(rules, rule)
	}
	return rules
}

// policies lists the papers', so that none of them is better than ours. The last are the likeliest to win, and go first.
func (p *portfolio) policies() (builders []builder) {
	for _, solver := range slices.Backward(online.Solvers()) {
		if info := solver.Info(); !p.resendsOften(info) {
			builders = append(builders, func(ctx context.Context) answer {
				return answer{policy: func() solvers.Solution {
					solution := solveByDefault(ctx, solver, *p.request)
					solution.PolicyName = info.Name
					return solution
				}}
			})
		}
	}
	return builders
}
