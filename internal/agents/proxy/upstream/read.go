package upstream

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/countersign/countersign/internal/agents/rpc"
)

var errTooLarge = errors.New("it sent a message over the limit")

func tooLarge(limit int) error { return fmt.Errorf("%w of %d MiB", errTooLarge, limit>>20) }

// readLine returns a line without its ending, and any error that came with it. A
// [bufio.Scanner] would search a long line again from its start after every read.
func readLine(reader *bufio.Reader, limit int) (string, error) {
	var line strings.Builder
	for {
		part, err := reader.ReadSlice('\n')
		if line.Len()+len(part) > limit {
			return "", tooLarge(limit)
		}
		line.Write(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return strings.TrimRight(line.String(), "\r\n"), err
		}
	}
}

// eventStream reads messages from responses and remembers where it got to.
type eventStream struct {
	maxBytes int
	lastID   string
	retry    time.Duration
	// tooLarge is set when reading stopped at a message over maxBytes.
	tooLarge error
}

// read passes each message of a body to each, until that returns false.
func (s *eventStream) read(response *http.Response, each func(rpc.Message) bool) {
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		s.readEvents(bufio.NewReader(response.Body), each)
		return
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(s.maxBytes)+1))
	if len(body) > s.maxBytes {
		s.tooLarge = tooLarge(s.maxBytes)
	} else if message, ok := rpc.Parse(string(body)); ok && err == nil {
		each(message)
	}
}

func (s *eventStream) readEvents(lines *bufio.Reader, each func(rpc.Message) bool) {
	var data strings.Builder
	for {
		line, err := readLine(lines, s.maxBytes-data.Len())
		if errors.Is(err, errTooLarge) {
			s.tooLarge = tooLarge(s.maxBytes)
		}
		if err != nil {
			return
		}
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch {
		case field == "data":
			data.WriteString(value)
		case field == "id":
			s.lastID = value
		case field == "retry":
			s.retry, _ = time.ParseDuration(value + "ms")
		case line == "":
			if message, ok := rpc.Parse(data.String()); ok && !each(message) {
				return
			}
			data.Reset()
		}
	}
}
