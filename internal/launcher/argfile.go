package launcher

import (
	"math"
	"os"
	"strings"

	"github.com/cortadovm/cortado/internal/vmoptions"
)

const maxArgumentFile = math.MaxInt32

func readArgumentFile(path string) ([]string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxArgumentFile {
		return nil, usageError("Argument file size should not be larger than %d.", maxArgumentFile)
	}
	text, err := vmoptions.ReadText(path)
	if err != nil {
		return nil, usageError("could not open `%s'", path)
	}
	return splitArgumentFile(text), nil
}

const blanks = " \t\f\r\n"

// splitArgumentFile divides the text of an @file into arguments. Its corners
// follow java: a comment swallows the unquoted text that touches it, and the
// end of the file drops an empty or unfinished argument.
func splitArgumentFile(text string) []string {
	var arguments []string
	var argument []byte
	started := false
	for text != "" {
		end := strings.IndexAny(text, blanks+`#"'`)
		if end < 0 {
			argument = append(argument, text...)
			break
		}
		plain, mark := text[:end], text[end]
		text = text[end+1:]
		switch mark {
		case '#':
			_, text = cutLine(text)
			started = false
		case '"', '\'':
			argument, text = appendQuoted(append(argument, plain...), text, mark)
			started = true
		default:
			if started || plain != "" {
				arguments = append(arguments, string(argument)+plain)
				argument, started = argument[:0], false
			}
		}
	}
	if len(argument) > 0 {
		arguments = append(arguments, string(argument))
	}
	return arguments
}

// cutLine splits text before its first line end.
func cutLine(text string) (line, rest string) {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// appendQuoted reads up to the closing quote or the end of the line.
func appendQuoted(argument []byte, text string, quote byte) (_ []byte, rest string) {
	for text != "" && text[0] != '\r' && text[0] != '\n' {
		c := text[0]
		switch text = text[1:]; {
		case c == quote:
			return argument, text
		case c != '\\':
			argument = append(argument, c)
		case text == "":
			return nil, ""
		case text[0] == '\r' || text[0] == '\n':
			if text = strings.TrimLeft(text, blanks); text == "" {
				return nil, ""
			}
		default:
			c, text = text[0], text[1:]
			if control := strings.IndexByte("nrtf", c); control >= 0 {
				c = "\n\r\t\f"[control]
			}
			argument = append(argument, c)
		}
	}
	return argument, text
}
