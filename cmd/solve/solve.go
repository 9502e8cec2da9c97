package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

func (a *app) solveCommand() *cli.Command {
	return &cli.Command{
		Name: "solve", Usage: "schedule tasks on machines", ArgsUsage: "INSTANCE",
		UsageText: "solve [flags] INSTANCE\nsolve COMMAND [flags] [arguments]",
		Description: "INSTANCE is JSON, an ETC matrix, a table of tasks (CSV, TSV, xlsx), a trace, or - for standard input.\n\n" +
			"solve -algo bees instance.json\nsolve -machines 8 jobs.csv -o schedule.html",
		Flags: slices.Concat(
			[]cli.Flag{
				textFlag("algo", "solver's `NAME`, or exec:COMMAND (default auto; mg1 for a service instance)"),
				objectiveFlag(), orderFlag(), seedFlag(),
			},
			budgetFlags(),
			[]cli.Flag{
				countFlag("threads", 1, "use at most `N` cores (default all)"), setFlag(),
				fileFlag("from", "start a search from the plan in `FILE`"), requestsFlag(),
			},
			inputFlags(), resultFlags(),
		),
		Action: a.solve,
	}
}

func (a *app) solve(ctx context.Context, command *cli.Command) error {
	args, err := arguments(command)
	if err != nil {
		return err
	}
	if err := refuseTwoStdins(args[0], command.String("from")); err != nil {
		return err
	}
	options, err := solveOptions(command)
	if err != nil {
		return err
	}
	output, err := a.resultOutput(command, args[0], command.String("machines"))
	if err != nil {
		return err
	}
	problem, err := a.load(ctx, command, args[0])
	if err != nil {
		return err
	}
	if command.IsSet("from") {
		plan, err := a.loadPlan(ctx, command.String("from"), problem)
		if err != nil {
			return err
		}
		options.From = &plan
	}

	progress := a.searchProgress()
	options.Progress, options.History = progress.update, output.history
	result, err := catalogue.Solve(ctx, problem, options)
	progress.end()
	if err != nil {
		return inFile(args[0], err)
	}
	a.noteIdleGoals(problem, options.Objective)
	if result.Algo == "auto" && result.Instance.HasFailures() && len(options.Params) == 0 {
		a.note("a plan cannot react to failures; with -set react=true auto may answer with a policy that does")
	}
	return output.write(result)
}

func solveOptions(command *cli.Command) (options catalogue.Options, err error) {
	options = scoringOptions(command)
	options.Algo, options.Threads, options.Requests = command.String("algo"), command.Int("threads"), command.Int("requests")
	switch name, _, hasParams := strings.Cut(options.Algo, ":"); {
	case strings.Contains(name, ","):
		return options, usageErrorf("-algo takes one solver here; solve bench compares several")
	case hasParams && model.FoldName(name) != "exec":
		return options, usageErrorf("-algo takes a solver's name alone here; give its parameters with -set KEY=VALUE")
	}
	if options.Budget, err = budget(command); err != nil {
		return options, err
	}
	if options.Params, err = settings(command); err != nil {
		return options, err
	}
	return options, options.Check()
}

// scoringOptions reads the flags that solve and check share.
func scoringOptions(command *cli.Command) catalogue.Options {
	return catalogue.Options{Objective: command.String("objective"), Order: command.String("order"), Seed: command.Uint64("seed")}
}

// noteIdleGoals explains an objective that is 0 for every plan, since the instance lacks what it measures.
func (a *app) noteIdleGoals(problem model.Problem, text string) {
	objective, err := model.ParseObjective(text)
	in := problem.Tasks
	if err != nil || in == nil {
		return
	}
	if objective[model.Tardiness] > 0 && in.Tasks.Deadline == nil {
		a.note("no task has a deadline, so every plan's tardiness is 0")
	}
	if objective[model.Cost] > 0 && !slices.ContainsFunc(in.Machines, func(m model.Machine) bool { return m.Price > 0 }) {
		a.note("no machine has a price, so every plan's cost is 0")
	}
	if objective[model.Energy] > 0 && !slices.ContainsFunc(in.Machines, func(m model.Machine) bool { return m.Power != model.Power{} }) {
		a.note("no machine has a power, so every plan's energy is 0")
	}
}

// inFile names the instance in the error of a run, unless the command line is at fault.
func inFile(path string, err error) error {
	if usage := new(catalogue.OptionError); errors.As(err, &usage) {
		return err
	}
	return fmt.Errorf("%s: %w", inputName(path), err)
}

func tasksOf(problem model.Problem) (*model.Instance, error) {
	if problem.Tasks == nil {
		return nil, fmt.Errorf("%s is a service instance, and a plan needs an instance of tasks", problem.Name())
	}
	return problem.Tasks, nil
}
