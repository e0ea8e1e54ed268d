package memory

// The rules of the findings that have a repair of their own.
const (
	PastCut        Rule = "past-cut"
	InlineFacts    Rule = "inline-facts" // past the cut, where moving facts out of the index makes room
	Orphan         Rule = "orphan"
	Dangling       Rule = "dangling"
	ListedTwice    Rule = "listed-twice"
	Stranded       Rule = "stranded"
	AcrossProjects Rule = "across-projects" // a preference that several projects repeat
	ValueChanged   Rule = "value-changed"
	PrivateAddress Rule = "private-address"
)

// Deep is the rule of every finding that a model made.
const Deep Rule = "deep"
