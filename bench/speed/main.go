//go:build unix

// Command speed times every solver, reader and writer, through the solve command and through the
// Go API, at three sizes. It prints Markdown tables of time and peak memory.
//
// Each measurement is a process of its own, so that its peak memory is its own. For the API that
// process is this program again.
package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cloudsched/cloudsched/model/plural"
	"github.com/cloudsched/cloudsched/reports"
)

var (
	solvePath = flag.String("solve", "bin/solve", "the command to time")
	smallest  = flag.Int("tasks", 2000, "the smallest size; the others are 10 and 100 times that")
	seed      = flag.Uint64("seed", 2027, "of the inputs")
	budget    = flag.Duration("time", time.Second, "each search's budget")
	patience  = flag.Duration("patience", 10*time.Second, "the time after which a job is given up")
	only      = flag.String("only", "", "a regular expression that picks the jobs")
	// A child makes the inputs too: on Linux a process inherits its parent's peak memory.
	child = flag.String("child", "", "for this program's own use")
)

const prepareInputs = "prepare"

func main() {
	flag.Parse()
	log.SetFlags(0)
	run := measureAll
	if *child != "" {
		run = runChild
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// runChild does one job through the API, in the folder of the inputs, and prints its seconds.
func runChild() error {
	if *child == prepareInputs {
		return writeInputs(*smallest, *seed)
	}
	all := jobs()
	timed, err := all[slices.IndexFunc(all, func(j job) bool { return j.name == *child })].api()
	if err != nil {
		return err
	}
	start := time.Now()
	err = timed()
	fmt.Print(time.Since(start).Seconds())
	return err
}

// usage is what a process took.
type usage struct{ seconds, megabytes float64 }

func execute(limit time.Duration, dir, program string, args ...string) (used usage, printed string, err error) {
	var stdout, stderr bytes.Buffer
	ctx, stop := context.WithTimeout(context.Background(), limit)
	defer stop()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Stderr = dir, &stderr
	if program != *solvePath {
		command.Stdout = &stdout
	}
	start := time.Now()
	if err := command.Run(); err != nil {
		return used, "", fmt.Errorf("%v: %w: %s", args, cmp.Or(ctx.Err(), err), &stderr)
	}
	peak := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return usage{time.Since(start).Seconds(), peak / 1e6}, stdout.String(), nil
}

func executeChild(limit time.Duration, dir, name string, tasks int) (usage, string, error) {
	self, err := os.Executable()
	if err != nil {
		return usage{}, "", err
	}
	return execute(limit, dir, self, "-child", name, "-tasks", strconv.Itoa(tasks), "-seed", fmt.Sprint(*seed), "-time", budget.String())
}

func measureAll() (err error) {
	picked, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *solvePath, err = filepath.Abs(*solvePath); err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "speed")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)

	table := reports.Table{Columns: []reports.Column{{Title: "job"}}}
	var dirs []string
	for tasks := *smallest; len(dirs) < 3; tasks *= 10 {
		dir := filepath.Join(root, strconv.Itoa(tasks))
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		if _, _, err := executeChild(time.Hour, dir, prepareInputs, tasks); err != nil {
			return err
		}
		dirs = append(dirs, dir)
		table.Columns = append(table.Columns, reports.Column{Title: plural.Count(tasks, "task"), Numeric: true})
	}
	for _, j := range jobs() {
		if !picked.MatchString(j.name) {
			continue
		}
		row := []string{j.name}
		for _, dir := range dirs {
			cell, err := j.measure(dir)
			if err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			row = append(row, cell)
		}
		log.Println(strings.Join(row, " | "))
		table.Rows = append(table.Rows, row)
	}
	fmt.Print("Each cell has the whole command, then the API call alone, in milliseconds; and each one's peak memory.\n\n")
	return table.Write(os.Stdout, reports.Markdown)
}

func (j job) measure(dir string) (string, error) {
	command, _, err := execute(*patience, dir, *solvePath, j.args...)
	if errors.Is(err, context.DeadlineExceeded) {
		return "over " + patience.String(), nil
	}
	if err != nil {
		return "", err
	}
	api, printed, err := executeChild(*patience, dir, j.name, 0)
	if err != nil {
		return "", err
	}
	api.seconds, err = strconv.ParseFloat(printed, 64)
	return fmt.Sprintf("%.0f / %.1f ms, %.0f / %.0f MB", 1000*command.seconds, 1000*api.seconds, command.megabytes, api.megabytes), err
}
