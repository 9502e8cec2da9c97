package reports

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cloudsched/cloudsched/model"
)

// formatVersion is the version of the JSON result.
const formatVersion = 1

const writeBuffer = 1 << 16

// WriteJSON writes a run with every metric and the schedule in plan order, a task a line.
// For a service instance the schedule gives way to the routing, its predictions and the front.
func WriteJSON(w io.Writer, result *model.Result) error {
	out := bufio.NewWriterSize(w, writeBuffer)
	writeJSONHead(out, result)
	if result.Routing != nil {
		writeJSONRouting(out, result.Routing)
	} else {
		writeJSONSchedule(out, result)
	}
	fmt.Fprint(out, "\n}\n")
	return out.Flush()
}

func appendQuoted(buffer []byte, text string) []byte {
	buffer, _ = jsontext.AppendQuote(buffer, text) // its one error is invalid UTF-8, which it replaces
	return buffer
}

func writeJSONHead(out *bufio.Writer, result *model.Result) {
	fmt.Fprintf(out, "{\n  \"version\": %d, \"instance\": %s, \"algo\": %s, \"seed\": %d, \"objective\": %s, \"value\": %s,\n  ",
		formatVersion, appendQuoted(nil, result.Instance.Name), appendQuoted(nil, result.Algo), result.Seed,
		appendQuoted(nil, result.Objective), Exact(result.Value))
	if result.Policy != "" {
		fmt.Fprintf(out, `"policy": %s, `, appendQuoted(nil, result.Policy))
	}
	if gap, known := result.Gap(); known {
		fmt.Fprintf(out, `"bound": %s, "gap": %s, `, Exact(result.Bound), Exact(gap))
	}
	var metrics []string
	for _, figure := range result.Schedule.Metrics.Figures() {
		metrics = append(metrics, fmt.Sprintf("%q: %s", figure.Key, Exact(figure.Value)))
	}
	fmt.Fprintf(out, "\"stopped\": %q, \"evaluations\": %d, \"seconds\": %s,\n  \"metrics\": {%s},\n",
		result.Stopped, result.Evaluations, Exact(result.Seconds), strings.Join(metrics, ", "))
}

// writeJSONSchedule builds its lines by appending, since a schedule can have millions.
func writeJSONSchedule(out *bufio.Writer, result *model.Result) {
	in, schedule := result.Instance, result.Schedule
	machines := make([][]byte, in.NumMachines())
	for k := range machines {
		machines[k] = appendQuoted(nil, in.Machines[k].ID)
	}
	separator, line := "  \"schedule\": [\n", []byte(nil)
	for _, task := range schedule.Plan.Order {
		line = appendQuoted(append(append(line[:0], separator...), `    {"task": `...), in.TaskID(int(task)))
		separator = ",\n"
		if k := schedule.Machine[task]; k == model.NoMachine {
			line = append(line, `, "dropped": true`...)
		} else {
			line = append(append(line, `, "machine": `...), machines[k]...)
			line = appendExact(append(line, `, "start": `...), schedule.Start[task])
			line = appendExact(append(line, `, "finish": `...), schedule.Finish[task])
			if planned := schedule.Plan.Machine[task]; planned != k {
				line = append(append(line, `, "planned": `...), machines[planned]...)
			}
		}
		line = append(line, '}')
		_, _ = out.Write(line) // Flush reports it
	}
	fmt.Fprint(out, "\n  ]")
}
