// Command papers reruns the experiments of the five papers and judges their claims. It prints the
// findings as Markdown, and writes one HTML report and each experiment's runs.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cloudsched/cloudsched/bench/results"
	"github.com/cloudsched/cloudsched/model/plural"
	"github.com/cloudsched/cloudsched/reports"
	"github.com/cloudsched/cloudsched/reports/campaign"
	"github.com/cloudsched/cloudsched/reports/page"
)

func main() {
	dir := flag.String("out", filepath.Join("out", "papers"), "the folder to write")
	flag.Parse()
	log.SetFlags(0)
	chosen := slices.DeleteFunc(experiments(), func(e experiment) bool { return flag.NArg() > 0 && !slices.Contains(flag.Args(), e.name) })
	if len(chosen) < flag.NArg() {
		log.Fatalf("not all of %q are experiments", flag.Args())
	}
	if err := rerun(context.Background(), chosen, *dir, os.Stdout); err != nil {
		log.Fatal(err)
	}
	log.Println("wrote", filepath.Join(*dir, "report.html"))
}

func rerun(ctx context.Context, chosen []experiment, dir string, markdown io.Writer) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	report := page.Page{
		Title: "The five papers, rerun",
		Lead:  "Each ratio is the geometric mean over independent repeats. A claim holds when its 95% interval lies wholly on the claimed side of 1.",
	}
	for _, e := range chosen {
		start := time.Now()
		section, err := e.report(ctx, dir, markdown)
		if err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
		report.Sections = append(report.Sections, section)
		log.Printf("%s took %s", e.name, reports.Seconds(time.Since(start).Seconds()))
	}
	return campaign.WriteFile(filepath.Join(dir, "report.html"), report.Write)
}

func (e experiment) report(ctx context.Context, dir string, markdown io.Writer) (section page.Section, err error) {
	set, err := e.run(ctx)
	if err != nil {
		return section, err
	}
	if err := campaign.WriteFile(filepath.Join(dir, e.name+".csv"), func(w io.Writer) error { return campaign.WriteRuns(w, set) }); err != nil {
		return section, err
	}
	runs := index(set)
	text := reports.Table{Columns: []reports.Column{{Title: "Claim"}, {Title: "Paper"}, {Title: "Ours"}, {Title: "95% interval"}, {Title: "Verdict"}}}
	var table page.Table
	for _, column := range text.Columns {
		table.Header = append(table.Header, column.Title)
	}
	for _, c := range e.claims {
		found, err := e.judge(c, runs)
		if err != nil {
			return section, err
		}
		row := []string{c.String(), c.published, fmt.Sprintf("%#.4g", found.ratio), fmt.Sprintf("%#.4g to %#.4g", found.low, found.high), found.verdict()}
		text.Rows = append(text.Rows, row)
		table.Rows = append(table.Rows, []page.Cell{page.Text(row[0]), page.Text(row[1]), page.Number(row[2], found.ratio), page.Text(row[3]), page.Text(row[4])})
	}
	setup := fmt.Sprintf("%s %s.", e.setup, plural.Count(e.repeats, "repeat"))
	fmt.Fprintf(markdown, "### %s\n\n%s\n\n", e.title, setup)
	if err := text.Write(markdown, reports.Markdown); err != nil {
		return section, err
	}
	fmt.Fprintln(markdown)

	figures, err := e.figures(ctx, runs)
	if err != nil {
		return section, err
	}
	comparison, err := results.Compare(set, results.Options{Metric: e.claims[0].metric})
	if err != nil {
		return section, err
	}
	return campaign.Report{Comparison: comparison}.Section(e.title, page.Paragraph(setup), table.HTML(), figures), nil
}
