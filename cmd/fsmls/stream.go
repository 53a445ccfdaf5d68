package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream reads and writes the protocol's frames. Unlike the library's own, it answers a bad frame with an
// error, and reads on.
type stream struct {
	io.Closer
	in *bufio.Reader

	mu  sync.Mutex
	out io.Writer
}

func newStream(conn io.ReadWriteCloser) *stream {
	return &stream{Closer: conn, in: bufio.NewReader(conn), out: conn}
}

// WriteObject implements jsonrpc2.ObjectStream.
func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}

// ReadObject implements jsonrpc2.ObjectStream.
func (s *stream) ReadObject(message any) error {
	for {
		body, err := s.readFrame()
		if err != nil {
			return err
		}
		failure := decode(body, message)
		if failure == nil {
			return nil
		}
		err = s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": nil, "error": failure})
		if err != nil {
			return err
		}
	}
}

func decode(body []byte, message any) *jsonrpc2.Error {
	if !json.Valid(body) {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the message is not JSON"}
	}
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the message is not an object"}
	}
	if err := json.Unmarshal(body, message); err != nil {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: err.Error()}
	}
	return nil
}

// contentLength matches that header even after the body of a frame that had none.
var contentLength = regexp.MustCompile(`(?i)content-length:\s*(\d{1,9})\s*$`)

// readFrame returns the body of the next frame. It passes over all that comes before a header with a length.
func (s *stream) readFrame() ([]byte, error) {
	length := -1
	for {
		line, err := s.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if match := contentLength.FindStringSubmatch(line); match != nil {
			length, _ = strconv.Atoi(match[1]) // Nine digits always fit.
		}
		if length >= 0 && strings.TrimSpace(line) == "" {
			break
		}
	}
	var body bytes.Buffer
	_, err := io.CopyN(&body, s.in, int64(length))
	return body.Bytes(), err
}
