// Package reports writes finished results for people and programs. It computes no result.
package reports

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain makes users' text safe on a terminal or in one line: control characters, and marks that
// would reorder the text around them, are spelled as escapes.
func Plain(text string) string {
	unsafe := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var plain strings.Builder
	for _, r := range text {
		if unsafe(r) {
			plain.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`,
	"#", `\#`, "$", `\$`, "<", "&lt;", ">", "&gt;", "&", "&amp;",
)

// MarkdownText keeps users' text from being read as Markdown or HTML.
func MarkdownText(text string) string { return markdownEscapes.Replace(Plain(text)) }

// CSVText keeps a spreadsheet from running users' text as a formula, by a leading apostrophe.
// Text that begins with an apostrophe gets one too, so a reader can always drop the first.
func CSVText(text string) string {
	// Some spreadsheets trim spaces first, and some read the full-width signs as the plain ones.
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, " ")); strings.ContainsRune("=+-@\t\r\n＝＋－＠'", first) {
		return "'" + text
	}
	return text
}

// Number formats a value for people: six significant digits, or all the digits of a larger one.
func Number(value float64) string {
	size := math.Abs(value)
	if size >= 1e5 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 6, 64)
}

// Exact formats a value for programs: the fewest digits that read back to it.
func Exact(value float64) string { return string(appendExact(nil, value)) }

func appendExact(buffer []byte, value float64) []byte {
	if size := math.Abs(value); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(buffer, value, 'e', -1, 64)
	}
	return strconv.AppendFloat(buffer, value, 'f', -1, 64)
}

// Percent formats a share to a tenth of a percent.
func Percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

// Seconds formats how long a run took.
func Seconds(seconds float64) string {
	switch {
	case seconds < 0.01:
		return strconv.FormatFloat(seconds*1000, 'f', 2, 64) + " ms"
	case seconds < 0.9995:
		return strconv.FormatFloat(seconds*1000, 'f', 0, 64) + " ms"
	}
	return strconv.FormatFloat(seconds, 'f', 2, 64) + " s"
}

// Shorten cuts text to a number of characters, the last of them an ellipsis.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Bar draws a share from 0 to 1 as a row of up to width blocks.
func Bar(share float64, width int) string {
	eighths := int(math.Round(share * float64(8*width)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

// Wrap breaks a paragraph into lines, never before a sign that Markdown would take for a list.
func Wrap(paragraph string, width int) string {
	var text strings.Builder
	column := 0
	for word := range strings.FieldsSeq(paragraph) {
		switch {
		case column == 0:
		case column+len(word) >= width && !strings.ContainsAny(word[:1], "-+=0123456789"):
			text.WriteByte('\n')
			column = 0
		default:
			text.WriteByte(' ')
		}
		text.WriteString(word)
		column += len(word) + 1
	}
	return text.String()
}
