package report

import "fmt"

// Proved says how much of the controller got a verdict: a pass, or a failure that is the controller's.
type Proved struct {
	// Kinds counts those with a verdict on a field or on their lifecycle.
	Kinds   int `json:"kinds"`
	OfKinds int `json:"ofKinds"`
	// Fields counts the top-level fields of the specs that can change, without the references that only fill in another.
	Fields   int `json:"fields"`
	OfFields int `json:"ofFields"`
	// Faulty counts those among Fields that the controller mishandles, whether or not that is a known defect.
	Faulty int `json:"faulty"`
}

// String gives the counts in words.
func (p *Proved) String() string {
	if p == nil || p.OfKinds == 0 {
		return "proved no kind and no field"
	}
	text := fmt.Sprintf("proved %d of %d kinds and %d of %d fields", p.Kinds, p.OfKinds, p.Fields, p.OfFields)
	if p.Faulty > 0 {
		text += fmt.Sprintf(", %d of them faulty", p.Faulty)
	}
	return text
}
