package reports

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/model/plural"
)

// WriteSummary writes one screen about a run: its value against the bound, the headline metrics,
// and a bar for each machine. For a service instance it adds the weights and the front.
func WriteSummary(w io.Writer, result *model.Result, style Style) error {
	lines, tables := []string{Title(result), Verdict(result)}, []Table{MetricsTable(result)}
	if result.Routing != nil {
		lines = append(lines, RoutingNotes(result)...)
		tables = append(RoutingTables(result, style), tables...)
	}
	if !result.Routed() {
		tables = append(tables, machineTable(result))
	}
	out := &stickyWriter{Writer: w}
	for at, line := range append(lines, Effort(result)) {
		if style == Markdown && at > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, style.Text(line))
	}
	for _, table := range tables {
		if style == Markdown {
			fmt.Fprintln(out)
		}
		if err := table.Write(out, style); err != nil {
			return err
		}
	}
	return out.err
}

// Title names the instance and its size.
func Title(result *model.Result) string {
	in := result.Instance
	size := plural.Count(in.NumTasks(), "task") + " on " + plural.Count(in.NumMachines(), "machine")
	if answer := result.Routing; answer != nil {
		size = routingSize(answer) + ", " + plural.Count(in.NumTasks(), "request") + " replayed"
	}
	if in.Name == "" {
		return size
	}
	return in.Name + ": " + size
}

// Verdict gives the objective's value and how far it can be from the optimum.
func Verdict(result *model.Result) string {
	if result.Objective == "response" {
		return responseVerdict(result)
	}
	verdict := result.Objective + " " + Number(result.Value)
	if strings.Contains(result.Objective, "=") {
		verdict = "objective " + Number(result.Value) + " (" + result.Objective + ")"
	}
	gap, known := result.Gap()
	switch {
	case result.Stopped == model.StopOptimal || (known && gap == 0):
		return verdict + ", which is optimal"
	case known:
		return fmt.Sprintf("%s, at most %s above the optimum (bound %s)", verdict, percentRoundedUp(gap), Number(result.Bound))
	}
	return verdict
}

// percentRoundedUp keeps "at most" true: two significant digits, or whole percents, rounded up.
func percentRoundedUp(share float64) string {
	const mostDecimals = 4
	percent := 100 * share
	decimals := min(max(0, 1-int(math.Floor(math.Log10(math.Abs(percent))))), mostDecimals)
	scale := math.Pow10(decimals)
	return strconv.FormatFloat(math.Ceil(percent*scale*(1-1e-9))/scale, 'f', -1, 64) + "%"
}

// Effort says who made the plan, from what start, and at what cost.
func Effort(result *model.Result) string {
	if result.Algo == "check" {
		return "scored as given"
	}
	effort := result.Algo + " took " + Seconds(result.Seconds)
	if result.Evaluations > 1 {
		effort += fmt.Sprintf(" and %s (seed %d)", plural.Count(result.Evaluations, "evaluation"), result.Seed)
	}
	if len(result.Trace) > 0 && !result.Routed() { // a front has no one start
		effort += ", starting from " + Number(result.Trace[0].Value)
	}
	if result.Policy != "" {
		effort += "; it chose the policy " + result.Policy + ", so this is one run and not a plan"
	}
	if result.Stopped == model.StopInterrupted {
		effort += "; interrupted"
	}
	return effort
}

// MetricsTable holds the headline metrics, and of the others those that say something about this run.
func MetricsTable(result *model.Result) Table {
	table, in := Table{Rows: [][]string{nil}}, result.Instance
	for _, figure := range result.Schedule.Metrics.Figures() {
		cell, shown := Number(figure.Value), figure.Value != 0
		switch figure.Key {
		case "makespan", "wait", "mad", "flowtime":
			shown = true
		case "utilization":
			cell, shown = Percent(figure.Value), true
		case "late":
			shown = in.Tasks.Deadline != nil
		case "completed":
			shown = in.Horizon > 0
		case "wait_p95", "wait_max", "jobtime", "tardiness", "imbalance":
			shown = strings.Contains(result.Objective, figure.Key)
		case "cost": // of busy time, which would be taken for the replicas' cost
			shown = shown && (result.Routing == nil || strings.Contains(result.Objective, figure.Key))
		}
		if shown {
			table.Columns, table.Rows[0] = append(table.Columns, Column{figure.Key, true}), append(table.Rows[0], cell)
		}
	}
	return table
}

func machineTable(result *model.Result) Table {
	const mostRows, mostListed, listWidth = 16, 30, 36
	in, schedule := result.Instance, result.Schedule
	listed, barWidth := in.NumTasks() <= mostListed, 30
	table := Table{Columns: []Column{{"machine", false}, {"tasks", true}, {"finish", true}, {"busy", false}}}
	if result.Routing != nil {
		table.Columns[0].Title, table.Columns[1].Title = "replica", "requests"
	}
	if listed {
		table.Columns, barWidth = append(table.Columns, Column{Title: "runs"}), 10
	}
	busy := func(k int32) float64 { return result.BusyShare(int(k)) }
	table.fillExtremes(model.Identity(in.NumMachines()), mostRows, busy, func(k int32) {
		load := schedule.Loads[k]
		row := []string{
			Shorten(in.Machines[k].ID, nameWidth), strconv.Itoa(load.Tasks), Number(load.Finish),
			labelledBar(busy(k), barWidth),
		}
		if listed {
			row = append(row, Shorten(strings.Join(tasksByStart(result, k), ", "), listWidth))
		}
		table.Rows = append(table.Rows, row)
	})
	return table
}

// nameWidth is the most characters of an id that a summary shows.
const nameWidth = 24

func labelledBar(share float64, width int) string {
	return fmt.Sprintf("%-*s %3.0f%%", width, Bar(share, width), 100*share)
}

// fillExtremes calls addRows for each item or, past most, for those with the highest and the lowest keys.
func (t *Table) fillExtremes(items []int32, most int, key func(int32) float64, addRows func(int32)) {
	hidden := max(0, len(items)-most)
	if hidden > 0 {
		slices.SortStableFunc(items, func(a, b int32) int { return cmp.Compare(key(b), key(a)) })
		items = slices.Delete(items, most/2, most/2+hidden)
	}
	for at, item := range items {
		if hidden > 0 && at == most/2 {
			gap := make([]string, len(t.Columns))
			gap[0] = fmt.Sprintf("(%d more)", hidden)
			t.Rows = append(t.Rows, gap)
		}
		addRows(item)
	}
}

func tasksByStart(result *model.Result, machine int32) (ids []string) {
	for _, task := range model.SortedBy(result.Schedule.Start) {
		if result.Schedule.Machine[task] == machine {
			ids = append(ids, result.Instance.TaskID(int(task)))
		}
	}
	return ids
}
