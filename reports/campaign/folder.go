package campaign

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/google/renameio/v2/maybe"
	"golang.org/x/sync/errgroup"
)

// The main files of a folder.
const (
	RunsFile       = "runs.csv"
	PageFile       = "report.html"
	statisticsFile = "statistics.json"
	plotFolder     = "plots"
)

// Files names what WriteAnalysis may replace.
func Files() []string {
	return []string{"tables.md", "tables.tex", "tables.csv", statisticsFile, PageFile, plotFolder}
}

// HasAnalysis reports whether WriteAnalysis has written to dir before.
func HasAnalysis(dir string) bool {
	var statistics statisticsJSON
	text, err := os.ReadFile(filepath.Join(dir, statisticsFile))
	return err == nil && json.Unmarshal(text, &statistics) == nil && statistics.Version > 0 && statistics.Conclusion != ""
}

// WriteFolder writes runs.csv and all that WriteAnalysis does.
func (r Report) WriteFolder(dir string) error {
	// The runs go first: if the disk fills, the rest can be made from them.
	if err := WriteFile(filepath.Join(dir, RunsFile), func(w io.Writer) error { return WriteRuns(w, r.Set) }); err != nil {
		return err
	}
	return r.WriteAnalysis(dir)
}

// WriteAnalysis writes the report in every format, and each plot as SVG and PDF. Each file is replaced in one step.
func (r Report) WriteAnalysis(dir string) error {
	// This file marks the others as ours, so it goes first.
	if err := WriteFile(filepath.Join(dir, statisticsFile), r.WriteJSON); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, plotFolder), 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	write := func(name string, content func(io.Writer) error) {
		group.Go(func() error { return WriteFile(filepath.Join(dir, name), content) })
	}
	write("tables.md", r.WriteMarkdown)
	write("tables.tex", r.WriteLaTeX)
	write("tables.csv", r.WriteCSV)
	plots, current := r.Plots(), map[string]bool{}
	write(PageFile, func(w io.Writer) error { return r.page(plots).Write(w) })
	for _, plot := range append(plots.Overall, plots.ByInstance...) {
		current[plot.Name] = true
		write(filepath.Join(plotFolder, plot.Name+".svg"), func(w io.Writer) error {
			_, err := w.Write(plot.SVG())
			return err
		})
		write(filepath.Join(plotFolder, plot.Name+".pdf"), func(w io.Writer) error {
			pdf, err := plot.PDF()
			if err == nil {
				_, err = w.Write(pdf)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return removeStalePlots(filepath.Join(dir, plotFolder), current)
}

// WriteFile makes the folders of a path, and replaces the file only once its content is whole.
func WriteFile(path string, content func(io.Writer) error) error {
	var data bytes.Buffer
	err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), content(&data))
	if err == nil {
		err = maybe.WriteFile(path, data.Bytes(), 0o666)
	}
	if temporary, named := errors.AsType[*fs.PathError](err); named {
		err = temporary.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// removeStalePlots keeps an earlier report's plots from passing for this one's. Other files stay.
func removeStalePlots(dir string, current map[string]bool) error {
	ours := regexp.MustCompile(`^(critical-difference|profile|(?:\d\d+-[a-z0-9-]*-)?(?:box|convergence))\.(?:svg|pdf)$`)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if match := ours.FindStringSubmatch(entry.Name()); match != nil && !current[match[1]] {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}
