//go:build unix

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/cloudsched/cloudsched/instances"
	"github.com/cloudsched/cloudsched/instances/generate"
	"github.com/cloudsched/cloudsched/model"
	"github.com/cloudsched/cloudsched/reports"
	"github.com/cloudsched/cloudsched/solvers/catalogue"
)

const machines = 16

// input is a file to read. Those without a writer are among the generated instances.
type input struct {
	name    string
	options instances.Options
	write   func(w io.Writer, tasks int) error
}

// writeInputs fills the current folder.
func writeInputs(tasks int, seed uint64) error {
	slots := 64
	plain, plainErr := generate.ETC(generate.ETCConfig{Seed: seed, Tasks: tasks, Machines: machines, Consistency: generate.SemiConsistent})
	lengths, lengthsErr := generate.Cloud(generate.CloudConfig{Seed: seed, Tasks: tasks, Machines: machines, Prices: true})
	mixed, mixedErr := generate.Cloud(generate.CloudConfig{
		Seed: seed, Tasks: tasks, Machines: machines, Load: 0.9, Deadlines: 3, Priorities: 3, Jobs: tasks / 10, Precedence: 0.1,
		TaskCores: 4, Cores: 8, Queue: &slots, Prices: true,
	})
	services, servicesErr := generate.Service(generate.ServiceConfig{Seed: seed, Services: 5, Replicas: max(5, tasks/200)})
	if err := cmp.Or(plainErr, lengthsErr, mixedErr, servicesErr); err != nil {
		return err
	}
	for kind, problem := range map[string]model.Problem{"plain": {Tasks: plain}, "lengths": {Tasks: lengths}, "mixed": {Tasks: mixed}, "services": {Services: services}} {
		if err := writeFile(kind+".json", func(w io.Writer) error { return instances.WriteJSON(w, problem) }); err != nil {
			return err
		}
	}
	for _, kind := range []string{"plain", "mixed"} {
		result, err := solveFile(kind+".json", catalogue.Options{Algo: "mct"})
		if err != nil {
			return err
		}
		if err := writeFile(kind+"-plan.json", func(w io.Writer) error { return reports.WriteJSON(w, result) }); err != nil {
			return err
		}
	}
	runs := input{name: "runs.csv", write: lines("instance,algo,seed,makespan\n", func(n int) string {
		return fmt.Sprintf("i%d,a%d,%d,%d", n/50, n/10%5, n%10, length(n))
	})}
	for _, file := range append(readerInputs(), runs) {
		if file.write != nil {
			if err := writeFile(file.name, func(w io.Writer) error { return file.write(w, tasks) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeFile(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}

// length is the n-th of a fixed series of random whole numbers.
func length(n int) uint64 { return 1 + rand.NewPCG(*seed, uint64(n)).Uint64()%3600 }

// lines writes a header, in which TASKS stands for the number of tasks, and a line for each task.
func lines(header string, line func(task int) string) func(io.Writer, int) error {
	return func(w io.Writer, tasks int) error {
		_, err := io.WriteString(w, strings.ReplaceAll(header, "TASKS", strconv.Itoa(tasks)))
		for task := 0; task < tasks && err == nil; task++ {
			_, err = fmt.Fprintln(w, line(task))
		}
		return err
	}
}

// row joins a cell for each machine.
func row(separator string, cell func(machine int) string) string {
	cells := make([]string, machines)
	for k := range cells {
		cells[k] = cell(k)
	}
	return strings.Join(cells, separator)
}

func readerInputs() []input {
	times := func(separator string) func(int) string {
		return func(t int) string {
			return row(separator, func(k int) string { return fmt.Sprintf("%.3f", float64(length(t*machines+k))/7) })
		}
	}
	number := func(t int) string { return strconv.FormatUint(length(t), 10) }
	etc, tasksOnly := lines(fmt.Sprintf("TASKS %d\n", machines), times(" ")), instances.Options{Machines: machines}
	return []input{
		{name: "plain.json"},
		{name: "mixed.json"},
		{name: "etc.txt", write: etc},
		{name: "etc.gz", write: func(w io.Writer, tasks int) error {
			packed := gzip.NewWriter(w)
			return cmp.Or(etc(packed, tasks), packed.Close())
		}},
		{name: "fanjul.txt", write: lines(fmt.Sprintf("TASKS %d 1\n%[1]d\n", machines), func(t int) string {
			return row(" ", func(k int) string { return fmt.Sprint(k, length(t*machines+k)) })
		})},
		{name: "pcmax.txt", write: func(w io.Writer, tasks int) error {
			var all []string
			for t := range tasks {
				all = append(all, number(t))
			}
			_, err := fmt.Fprintf(w, "%d\n%d\n%s\n", machines, tasks, strings.Join(all, " "))
			return err
		}},
		{name: "lengths.txt", options: tasksOnly, write: lines("", number)},
		{name: "tasks.csv", options: tasksOnly, write: lines("Job,Duration,Submit (s)\n", func(t int) string {
			return fmt.Sprintf("job-%d,%v,%d", t, time.Duration(length(t))*time.Second, 120*t)
		})},
		{name: "tasks.xlsx", options: tasksOnly, write: writeSheet},
		{name: "matrix.csv", options: instances.Options{Format: "matrix"}, write: lines(row(",", func(k int) string { return fmt.Sprint("vm", k) })+"\n", times(","))},
		{name: "trace.swf", options: tasksOnly, write: lines("; Version: 2.2\n", func(t int) string {
			return fmt.Sprintf("%d %d -1 %d 1 -1 -1 1 -1 -1 1 1 1 -1 -1 -1 -1 -1", t+1, 120*t, length(t))
		})},
		{name: "sacct.txt", options: tasksOnly, write: lines("JobID|Submit|ElapsedRaw|NCPUS|State\n", func(t int) string {
			return fmt.Sprintf("%d|%s|%d|1|COMPLETED", t+1, time.Unix(int64(1.7e9+120*t), 0).UTC().Format("2006-01-02T15:04:05"), length(t))
		})},
	}
}

func writeSheet(w io.Writer, tasks int) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	err = sheet.SetRow("A1", []any{"Job", "Duration (s)"})
	for t := 0; t < tasks && err == nil; t++ {
		err = sheet.SetRow(fmt.Sprint("A", t+2), []any{fmt.Sprint("job-", t), length(t)})
	}
	return cmp.Or(err, sheet.Flush(), book.Write(w))
}
