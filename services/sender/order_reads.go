package sender

// pendingReads has the lanes that wait for the key queue's worker to read their rows. A new owner reads each of its queues once, only
// to learn when it is due. Those reads get every other turn, so that the lanes in use do not wait for all of them.
type pendingReads struct {
	// found may still list a lane that has moved to inUse.
	inUse, found fifo[*lane]
	foundIsNext  bool
}

func (p *pendingReads) empty() bool { return p.inUse.empty() && p.found.empty() }

func (p *pendingReads) push(l *lane) {
	if l.order.isInUse {
		p.inUse.push(l)
	} else {
		p.found.push(l)
	}
}

// noteUse is for a lane that gets an ordered job from Kafka.
func (p *pendingReads) noteUse(l *lane) {
	if o := l.order; !o.isInUse {
		if o.isInUse = true; o.reading {
			p.inUse.push(l)
		}
	}
}

// pop returns nil if no lane waits.
func (p *pendingReads) pop() *lane {
	for !p.found.empty() && (p.foundIsNext || p.inUse.empty()) {
		if l := p.found.pop(); !l.order.isInUse {
			l.order.isInUse, p.foundIsNext = true, false
			return l
		}
	}
	if p.foundIsNext = true; p.inUse.empty() {
		return nil
	}
	return p.inUse.pop()
}
