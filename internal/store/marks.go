package store

import (
	"slices"
	"strconv"
	"time"

	"github.com/countersign/countersign/internal/approval"
)

// Mark is one thing that a topic's verdicts have shown, such as a recipient.
type Mark struct {
	Class, Name, Value string
	// Item and At are those of the last of the Times that it was shown.
	Item  approval.ID
	At    time.Time
	Times int
}

func markColumns(m *Mark) columns {
	return columns{
		text("class", &m.Class), text("name", &m.Name), text("value", &m.Value),
		text("item_id", &m.Item), moment("at", &m.At), number("times", &m.Times),
	}
}

// Mark notes that an item of the locked topic showed this now.
func (tx *Tx) Mark(item approval.ID, mark Mark) error {
	mark.Item, mark.At, mark.Times = item, tx.now, 1
	cells := append(markColumns(&mark), text("topic", &tx.head.Topic))
	return tx.run.exec(cells.insertInto("marks")+
		" ON CONFLICT (topic, class, name, value) DO UPDATE SET item_id = excluded.item_id, at = excluded.at, times = marks.times + 1", cells.values()...)
}

// MarkQuery selects a topic's marks of one class and name.
type MarkQuery struct {
	Topic       approval.Topic
	Class, Name string
	// Greatest, unless it is zero, selects only that many, greatest value first.
	// It is for names that have very many values, and takes a statement for each.
	Greatest int
}

const (
	// namesAtOnce is how many names one statement looks up.
	namesAtOnce = 64
	// mostMarksAtOnce bounds what such a statement reads, at 50 values for each name.
	mostMarksAtOnce = 50 * namesAtOnce
)

// Marks answers all the queries in one round trip. It adds to found those that select anything.
func (r Reader) Marks(queries map[MarkQuery]bool, found map[MarkQuery][]Mark) error {
	// shelves has the names that are wanted of each topic and class.
	shelves := map[MarkQuery][]string{}
	for query := range queries {
		shelf := MarkQuery{Topic: query.Topic, Class: query.Class, Greatest: query.Greatest}
		shelves[shelf] = append(shelves[shelf], query.Name)
	}
	var mark Mark
	cells := markColumns(&mark)
	for shelf, names := range shelves {
		size, order := namesAtOnce, " LIMIT "+strconv.Itoa(mostMarksAtOnce)
		if shelf.Greatest > 0 {
			size, order = 1, " ORDER BY value DESC LIMIT "+strconv.Itoa(shelf.Greatest)
		}
		for chunk := range slices.Chunk(names, size) {
			f := &filter{}
			f.and("topic = " + f.parameter(string(shelf.Topic)) + " AND class = " + f.parameter(shelf.Class))
			oneOf(f, "name", chunk)
			err := r.run.prefetch("SELECT "+cells.names()+" FROM marks"+f.where()+order, f.args, func(from row) error {
				err := cells.scan(from)
				query := shelf
				query.Name = mark.Name
				found[query] = append(found[query], mark)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return r.run.flush()
}

// RecentMarks lists the names of up to limit of a topic's marks of one class, latest first.
func (r Reader) RecentMarks(topic approval.Topic, class string, limit int) ([]string, error) {
	layout := func(name *string) columns { return columns{text("name", name)} }
	return selectAll(r.run, layout, "FROM marks WHERE topic = $1 AND class = $2 ORDER BY at DESC LIMIT $3", string(topic), class, limit)
}
