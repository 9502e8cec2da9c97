package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/cloudsched/cloudsched/reports"
	"github.com/cloudsched/cloudsched/solvers"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

func (a *app) algosCommand() *cli.Command {
	return &cli.Command{
		Name: "algos", Usage: "list the solvers, or describe one with its source and parameters", ArgsUsage: "[NAME]",
		Flags:  []cli.Flag{textFlag("format", "`FORMAT`: table, or markdown, which describes every solver in full")},
		Action: a.algos,
	}
}

func (a *app) algos(_ context.Context, command *cli.Command) error {
	style, known := map[string]reports.Style{"": reports.Terminal, "table": reports.Terminal, "markdown": reports.Markdown}[command.String("format")]
	if !known {
		return usageErrorf("unknown format %q: use table or markdown", command.String("format"))
	}
	if command.NArg() > 1 {
		return usageErrorf("usage: solve algos [NAME]")
	}
	return destination{stdout: a.stdout}.write(func(w io.Writer) error {
		if command.NArg() == 0 {
			return listSolvers(w, style)
		}
		solver, err := catalogue.Find(command.Args().First())
		if err != nil {
			return usageErrorf("%w", err)
		}
		return describeSolver(w, solver.Info(), style)
	})
}

func listSolvers(w io.Writer, style reports.Style) error {
	table := reports.Table{Columns: []reports.Column{{Title: "name"}, {Title: "kind"}, {Title: "what it does"}}}
	for _, solver := range catalogue.All() {
		info := solver.Info()
		table.Rows = append(table.Rows, []string{info.Name, string(info.Kind), info.Summary})
	}
	if err := table.Write(w, style); err != nil {
		return err
	}
	if style == reports.Terminal {
		_, err := fmt.Fprintln(w, "`solve algos NAME` gives a solver's source, rule and parameters.")
		return err
	}
	for _, solver := range catalogue.All() {
		fmt.Fprintln(w)
		if err := describeSolver(w, solver.Info(), style); err != nil {
			return err
		}
	}
	return nil
}

func describeSolver(w io.Writer, info solvers.Info, style reports.Style) error {
	heading := info.Name
	if style == reports.Markdown {
		heading = "### " + heading
	}
	source := "Source: " + strings.TrimSuffix(info.Source, ".") + "."
	if len(info.Aliases) > 0 {
		source += " Also called " + strings.Join(info.Aliases, " or ") + "."
	}
	fmt.Fprintln(w, heading)
	for _, paragraph := range append([]string{info.Summary, source}, strings.Split(info.Details, "\n\n")...) {
		if paragraph != "" {
			fmt.Fprintf(w, "\n%s\n", reports.Wrap(style.Text(strings.Join(strings.Fields(paragraph), " ")), 100))
		}
	}
	if len(info.Params) == 0 {
		return nil
	}
	fmt.Fprintln(w)
	table := reports.Table{Columns: []reports.Column{{Title: "-set"}, {Title: "default"}, {Title: "allowed"}, {Title: "meaning"}}}
	for _, param := range info.Params {
		table.Rows = append(table.Rows, []string{param.Name, param.Default, param.Allowed, param.Help})
	}
	return table.Write(w, style)
}
