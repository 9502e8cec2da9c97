package campaign

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cloudsched/cloudsched/reports"
	"github.com/cloudsched/cloudsched/reports/page"
)

// WriteTerminal writes the tables for a screen so many characters wide. The conclusion comes last,
// where it stays in sight.
func (r Report) WriteTerminal(w io.Writer, width int) error {
	const rows, failures, frame = 40, 10, 3
	out := bufio.NewWriter(w)
	paragraph := func(text string) { fmt.Fprintln(out, reports.Wrap(reports.Plain(text), min(width, 100))) }
	paragraph(r.summary() + " A star marks the best.")
	var tables []page.Table
	for _, grid := range r.grids(rows) {
		tables = append(tables, split(grid, width-1, frame+1)...)
	}
	for _, table := range filled(append(tables, r.failures(failures), r.pairs(1), r.Ranking())...) {
		fmt.Fprintf(out, "\n%s\n", reports.Plain(table.Caption))
		if err := textTable(table, "*").Write(out, reports.Terminal); err != nil {
			return err
		}
		if table.Note != "" {
			paragraph(table.Note)
		}
	}
	fmt.Fprintln(out)
	paragraph(r.Conclusion())
	for _, note := range r.notes() {
		paragraph(note)
	}
	return out.Flush()
}

// documentTables is every table, for Markdown and LaTeX.
func (r Report) documentTables(arrange func(grid page.Table) []page.Table) []page.Table {
	tables := []page.Table{r.Ranking(), r.pairs(len(r.Algos))}
	for _, grid := range r.grids(documentRows) {
		tables = append(tables, arrange(grid)...)
	}
	return filled(append(tables, r.failures(documentRows))...)
}

// WriteMarkdown writes the conclusion and every table, with the best in bold.
func (r Report) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "#", title)
	for _, text := range append([]string{r.summary(), r.Conclusion()}, r.notes()...) {
		fmt.Fprintf(out, "\n%s\n", markdownParagraph(text))
	}
	for _, table := range r.documentTables(func(grid page.Table) []page.Table { return []page.Table{grid} }) {
		fmt.Fprintf(out, "\n## %s\n\n", reports.MarkdownText(table.Caption))
		if err := textTable(table, "").Write(out, reports.Markdown); err != nil {
			return err
		}
		if table.Note != "" {
			fmt.Fprintf(out, "\n%s\n", markdownParagraph(table.Note))
		}
	}
	for n, fact := range r.setup() {
		if n == 0 {
			fmt.Fprint(out, "\n## Setup\n\n")
		}
		fmt.Fprintf(out, "- %s: %s\n", fact.Label, reports.MarkdownText(fact.Value))
	}
	return out.Flush()
}

// markdownParagraph also keeps a name such as "- a" or "1. b" from starting a list.
func markdownParagraph(text string) string {
	text = strings.TrimSpace(reports.MarkdownText(text))
	if rest := strings.TrimLeft(text, "0123456789"); len(rest) > 1 && strings.ContainsRune("-+.)", rune(rest[0])) && rest[1] == ' ' {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

func filled(tables ...page.Table) []page.Table {
	return slices.DeleteFunc(tables, func(table page.Table) bool { return len(table.Rows) == 0 })
}

func cellText(cell page.Cell) string {
	if cell.Aside == "" {
		return cell.Text
	}
	return cell.Text + " " + cell.Aside
}

func textTable(table page.Table, bestMark string) reports.Table {
	text := reports.Table{Strong: func(row, column int) bool { return table.Rows[row][column].Best }}
	for c, title := range table.Header {
		text.Columns = append(text.Columns, reports.Column{Title: title, Numeric: table.NumericColumn(c)})
	}
	for _, row := range table.Rows {
		cells := make([]string, len(row))
		for c, cell := range row {
			if cells[c] = cellText(cell); cell.Best {
				cells[c] = bestMark + cells[c]
			}
		}
		text.Rows = append(text.Rows, cells)
	}
	return text
}

// split cuts a table into parts of at most width characters, where a column takes padding more than
// its text. Each part repeats the leading columns of words, and the last has the note.
func split(table page.Table, width, padding int) []page.Table {
	widths := make([]int, len(table.Header))
	for c, title := range table.Header {
		widths[c] = utf8.RuneCountInString(title) + padding
		for _, row := range table.Rows {
			widths[c] = max(widths[c], utf8.RuneCountInString(cellText(row[c]))+padding)
		}
	}
	keys := 0
	for ; keys < len(widths) && !table.NumericColumn(keys); keys++ {
		width -= widths[keys]
	}
	var parts []page.Table
	for first := keys; first < len(widths); {
		end, room := first+1, width-widths[first]
		for ; end < len(widths) && widths[end] <= room; end++ {
			room -= widths[end]
		}
		part := page.Table{Caption: table.Caption, Header: slices.Concat(table.Header[:keys], table.Header[first:end])}
		if first > keys {
			part.Caption += continued
		}
		if end == len(widths) {
			part.Note = table.Note
		}
		for _, row := range table.Rows {
			part.Rows = append(part.Rows, slices.Concat(row[:keys], row[first:end]))
		}
		parts, first = append(parts, part), end
	}
	return parts
}

const continued = " (continued)"
