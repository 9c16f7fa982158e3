package resolver

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/sys/unix"
)

// ask returns the answers to a question from the first server that knows.
func (r Resolver) ask(name string, recordType dnsmessage.Type) ([]dnsmessage.Resource, error) {
	encodedName, err := dnsmessage.NewName(name)
	if err != nil {
		return nil, ErrUnknownName
	}
	query := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: uint16(rand.Uint32()), RecursionDesired: true},
		Questions: []dnsmessage.Question{{Name: encodedName, Type: recordType, Class: dnsmessage.ClassINET}},
	}
	packet, err := query.Pack()
	if err != nil {
		return nil, ErrUnknownName
	}
	for range r.Config.Attempts {
		for _, server := range r.Config.Servers {
			reply, err := r.exchange(server, unix.SOCK_DGRAM, &query, packet)
			if err == nil && reply.Truncated {
				reply, err = r.exchange(server, unix.SOCK_STREAM, &query, packet)
			}
			switch {
			case err != nil:
			case reply.RCode == dnsmessage.RCodeSuccess:
				return reply.Answers, nil
			case reply.RCode == dnsmessage.RCodeNameError:
				return nil, ErrUnknownName
			}
		}
	}
	return nil, ErrTemporary
}

// exchange sends a query and waits for its reply. Over TCP, each follows its length.
func (r Resolver) exchange(server netip.AddrPort, socketType int, query *dnsmessage.Message, packet []byte) (*dnsmessage.Message, error) {
	family, sockaddr := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Port: int(server.Port()), Addr: server.Addr().As16(), ZoneId: interfaceIndex(server.Addr().Zone())})
	if server.Addr().Is4() {
		family, sockaddr = unix.AF_INET, &unix.SockaddrInet4{Port: int(server.Port()), Addr: server.Addr().As4()}
	}
	fd, err := unix.Socket(family, socketType|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd) //nolint:errcheck // the reply is all that matters
	if err := unix.Connect(fd, sockaddr); err != nil && err != unix.EINPROGRESS {
		return nil, err
	}
	deadline := time.Now().Add(r.Config.Timeout)
	when := func(events int16, call func() (int, error)) (int, error) {
		remaining := time.Until(deadline)
		if ready, err := r.Host.Poll(r.Caller, []unix.PollFd{{Fd: int32(fd), Events: events}}, max(remaining, 0)); ready == 0 || remaining < 0 {
			return 0, cmp.Or(err, error(unix.ETIMEDOUT))
		}
		return call()
	}

	isStream := socketType == unix.SOCK_STREAM
	if isStream {
		packet = append(binary.BigEndian.AppendUint16(nil, uint16(len(packet))), packet...)
	}
	if _, err := when(unix.POLLOUT, func() (int, error) { return unix.Write(fd, packet) }); err != nil {
		return nil, err
	}
	buffer := make([]byte, 2+math.MaxUint16)
	for filled := 0; ; {
		n, err := when(unix.POLLIN, func() (int, error) { return unix.Read(fd, buffer[filled:]) })
		if n <= 0 {
			return nil, cmp.Or(err, io.ErrUnexpectedEOF)
		}
		received := buffer[:n]
		if isStream {
			if filled += n; filled < 2 || filled < 2+int(binary.BigEndian.Uint16(buffer)) {
				continue
			}
			received = buffer[2:filled]
		}
		if reply := replyTo(query, received); reply != nil {
			return reply, nil
		}
	}
}

// replyTo returns nil for a packet that is damaged or answers another question.
func replyTo(query *dnsmessage.Message, packet []byte) *dnsmessage.Message {
	var parser dnsmessage.Parser
	header, err := parser.Start(packet)
	if err != nil || header.ID != query.ID || !header.Response {
		return nil
	}
	asked := query.Questions[0]
	questions, err := parser.AllQuestions()
	if err != nil || len(questions) != 1 || questions[0].Type != asked.Type || !strings.EqualFold(questions[0].Name.String(), asked.Name.String()) {
		return nil
	}
	answers, err := parser.AllAnswers()
	if err != nil && !header.Truncated {
		return nil
	}
	return &dnsmessage.Message{Header: header, Answers: answers}
}

// interfaceIndex converts the zone of a link-local server, such as a home router.
func interfaceIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if content, err := os.ReadFile("/sys/class/net/" + zone + "/ifindex"); err == nil {
		zone = strings.TrimSpace(string(content))
	}
	index, _ := strconv.ParseUint(zone, 10, 32)
	return uint32(index)
}
