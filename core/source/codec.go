package source

import (
	"cmp"
	"encoding/binary"
	"time"
	"unsafe"

	"memtend/core/memory"
)

// codec walks a reading's fields in one order for both directions. Decoded
// strings share the file's buffer, and BenchmarkDecode shows what that saves.
type codec struct {
	data     []byte
	decoding bool
}

func encodeReading(reading Reading) []byte {
	var c codec
	c.reading(&reading)
	return c.data
}

// decodeReading trusts data, whose checksum the caller has verified.
func decodeReading(data []byte, project memory.Project) (reading Reading) {
	c := codec{data: data, decoding: true}
	c.reading(&reading)
	for _, entry := range reading.Entries {
		entry.Project, entry.ProjectName = project.Key, project.Name
	}
	return reading
}

func (c *codec) reading(r *Reading) {
	resize(c, &r.Entries)
	var block []memory.Entry
	if c.decoding {
		block = touched[memory.Entry](len(r.Entries))
	}
	for i := range r.Entries {
		if c.decoding {
			r.Entries[i] = &block[i]
		}
		c.entry(r.Entries[i])
	}
	resize(c, &r.Warnings)
	for i := range r.Warnings {
		c.texts(&r.Warnings[i].Path, &r.Warnings[i].Problem)
		c.number(&r.Warnings[i].Line)
	}
	c.list(&r.Places)
}

func (c *codec) entry(e *memory.Entry) {
	c.texts(&e.ID, (*string)(&e.Source), (*string)(&e.Shape), &e.Locator, &e.Path, &e.Kind, &e.Title, &e.Name,
		&e.Description, &e.Section, &e.Text, &e.Session, &e.Key, (*string)(&e.Actor), &e.Raw, (*string)(&e.Status),
		&e.SupersededBy,
		&e.Worktree)
	c.number(&e.Line)
	c.number(&e.DescriptionLine)
	c.bits(&e.Version)
	c.time(&e.Updated)
	c.flags(&e.ReadOnly, &e.Shared, &e.InRepo, &e.Preloaded, &e.Sensitive, &e.Sticky, &e.StickyGlobal, &e.Idle)
	c.list(&e.Tags)
	resize(c, &e.Pointers)
	for i := range e.Pointers {
		pointer := &e.Pointers[i]
		c.texts(&pointer.Path, &pointer.Text, &pointer.Title, &pointer.Hook)
		c.number(&pointer.Line)
	}
}

func (c *codec) bits(value *uint64) {
	if !c.decoding {
		c.data = binary.AppendUvarint(c.data, *value)
		return
	}
	if first := c.data[0]; first < 0x80 { // most are lengths of short or empty texts
		*value, c.data = uint64(first), c.data[1:]
		return
	}
	var width int
	*value, width = binary.Uvarint(c.data)
	c.data = c.data[width:]
}

func (c *codec) number(value *int) {
	bits := uint64(*value)
	c.bits(&bits)
	*value = int(bits)
}

func (c *codec) time(value *time.Time) {
	seconds, nanoseconds := int(value.Unix()), value.Nanosecond()
	c.number(&seconds)
	c.number(&nanoseconds)
	if c.decoding {
		*value = time.Unix(int64(seconds), int64(nanoseconds))
	}
}

func (c *codec) flags(values ...*bool) {
	var bits uint64
	for i, value := range values {
		if *value {
			bits |= 1 << i
		}
	}
	c.bits(&bits)
	for i, value := range values {
		*value = bits&(1<<i) != 0
	}
}

func (c *codec) texts(values ...*string) {
	for _, value := range values {
		length := len(*value)
		c.number(&length)
		if !c.decoding {
			c.data = append(c.data, *value...)
		} else if length > 0 {
			*value, c.data = unsafe.String(&c.data[0], length), c.data[length:]
		}
	}
}

func (c *codec) list(values *[]string) {
	resize(c, values)
	for i := range *values {
		c.texts(&(*values)[i])
	}
}

// resize carries a slice's length, and makes room for its items when decoding.
func resize[Item any](c *codec, items *[]Item) {
	length := len(*items)
	c.number(&length)
	if c.decoding && length > 0 {
		*items = touched[Item](length)
	}
}

// touched makes a slice and writes to it. The codec reads a field before it sets it,
// and a fresh page that is read first faults twice, stalling every core the second time.
func touched[Item any](length int) []Item {
	items := make([]Item, length)
	clear(items)
	return items
}

// EncodeFindings encodes findings, and the time until which they hold.
func EncodeFindings(findings []memory.Finding, until time.Time) []byte {
	var c codec
	c.findings(&findings, &until)
	return c.data
}

// DecodeFindings trusts data, whose checksum the caller has verified.
func DecodeFindings(data []byte) (findings []memory.Finding, until time.Time) {
	c := codec{data: data, decoding: true}
	c.findings(&findings, &until)
	return findings, until
}

func (c *codec) findings(findings *[]memory.Finding, until *time.Time) {
	c.time(until)
	resize(c, findings)
	for i := range *findings {
		f := &(*findings)[i]
		c.texts(&f.ID, (*string)(&f.Kind), (*string)(&f.Confidence), (*string)(&f.Rule), &f.Commit)
		c.texts(&f.Headline.Format, &f.Reason.Format)
		c.list(&f.Headline.Args)
		c.list(&f.Reason.Args)
		rename := *cmp.Or(f.Rename, &memory.Rename{})
		if c.texts(&rename.From, &rename.To); rename.From != "" {
			f.Rename = &rename
		}
		resize(c, &f.Evidence)
		for j := range f.Evidence {
			e := &f.Evidence[j]
			c.texts(&e.Entry, &e.Path, &e.Quote)
			c.number(&e.Line)
			c.list(&e.Deciding)
			c.flags(&e.Whole, &e.Proof)
			c.number(&e.Section)
			c.number(&e.Side)
			c.list(&e.Former)
		}
	}
}
