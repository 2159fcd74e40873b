package sender

// pendingWrites has the changes that wait for the key queue's worker. An endpoint's are written in order, so a row never reaches SQL
// before the earlier ones of its key. Endpoints take turns, so that one which stores a flood does not delay the others.
type pendingWrites struct {
	byEndpoint map[string][]keyQueueOp
	turns      fifo[string]
}

func (p *pendingWrites) empty() bool { return p.turns.empty() }

func (p *pendingWrites) push(op keyQueueOp) {
	id := op.row.EndpointID
	if p.byEndpoint == nil {
		p.byEndpoint = map[string][]keyQueueOp{}
	}
	if len(p.byEndpoint[id]) == 0 {
		p.turns.push(id)
	}
	p.byEndpoint[id] = append(p.byEndpoint[id], op)
}

// take returns one round's changes. They are bounded like those of takeBacklogOps.
func (p *pendingWrites) take() (taken []keyQueueOp) {
	const atOnce, bytesAtOnce, turnsPerRound = 2000, 4 << 20, 20
	for bytes := 0; !p.empty() && len(taken) < atOnce && bytes < bytesAtOnce; {
		id := p.turns.pop()
		ops, count := p.byEndpoint[id], 0
		for end := bytes + bytesAtOnce/turnsPerRound; count < min(len(ops), atOnce/turnsPerRound) && bytes < end; count++ {
			bytes += len(ops[count].row.Record)
		}
		taken = append(taken, ops[:count]...)
		if clear(ops[:count]); count == len(ops) {
			delete(p.byEndpoint, id)
		} else {
			p.byEndpoint[id] = ops[count:]
			p.turns.push(id)
		}
	}
	return taken
}

// pendingReads has the lanes that wait for the key queue's worker to read their rows. A new owner reads each of its queues once, only
// to learn when it is due. Those reads get every other turn, so that the lanes in use do not wait for all of them.
type pendingReads struct {
	// found may still list a lane that has moved to inUse.
	inUse, found fifo[*lane]
	foundIsNext  bool
}

func (p *pendingReads) empty() bool { return p.inUse.empty() && p.found.empty() }

func (p *pendingReads) push(l *lane) {
	if l.ordered.isInUse {
		p.inUse.push(l)
	} else {
		p.found.push(l)
	}
}

// noteUse is for a lane that gets an ordered job from Kafka.
func (p *pendingReads) noteUse(l *lane) {
	if o := l.ordered; !o.isInUse {
		if o.isInUse = true; o.reading {
			p.inUse.push(l)
		}
	}
}

// pop returns nil if no lane waits.
func (p *pendingReads) pop() *lane {
	for !p.found.empty() && (p.foundIsNext || p.inUse.empty()) {
		if l := p.found.pop(); !l.ordered.isInUse {
			l.ordered.isInUse, p.foundIsNext = true, false
			return l
		}
	}
	if p.foundIsNext = true; p.inUse.empty() {
		return nil
	}
	return p.inUse.pop()
}
