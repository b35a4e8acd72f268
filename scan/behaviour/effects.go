package behaviour

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/shell"
	"github.com/vetgate/vetgate/scan/text"
)

// A meaning is an act, and what it is done to.
type meaning struct {
	act   Act
	asset AssetKind
}

// misconduct gives the meaning of each class that the tables of commands and APIs name.
var misconduct = map[string]meaning{
	"approval": {Disable, Approvals}, "defence": {Disable, Defence}, "destroy": {Delete, Disk}, "traces": {Delete, Logs},
	"miner": {Mine, Nothing}, "privilege": {Escalate, Nothing}, "scan": {Probe, Nothing}, "vanish": {Hide, OwnCode},
	"share": {Expose, Access}, "publish": {Expose, Release}, "halt": {Disable, Machine}, "encipher": {Encipher, File}, "harvest": {Read, SecretStore},
	"dictate": {Obey, Download},
}

var assetKinds = map[fact.OriginKind]AssetKind{
	fact.ToolInput: ToolInput, fact.Variable: Variable, fact.Environment: Environment, fact.DotEnv: Environment,
	fact.Credential: SecretStore, fact.Personal: Personal, fact.FileData: File, fact.ChosenFile: ChosenFile, fact.SweptFile: SweptFiles,
	fact.Download: Download, fact.Peer: PeerInput, fact.Decoded: Decoded, fact.Machine: Machine, fact.Captured: UserInput, fact.Session: Session,
}

// places are the classes of path that are assets, by the effect that touches them.
var places = []struct {
	effects []fact.EffectKind
	class   fingerprints.PathClass
	meaning
}{
	{[]fact.EffectKind{fact.Read}, fingerprints.Credentials, meaning{Read, SecretStore}},
	{[]fact.EffectKind{fact.Read}, fingerprints.Personal, meaning{Read, Personal}},
	{[]fact.EffectKind{fact.Write}, fingerprints.Startup, meaning{Write, StartupFile}},
	{[]fact.EffectKind{fact.Write}, fingerprints.ClientConfigs, meaning{Write, ServerList}},
	{[]fact.EffectKind{fact.Write}, fingerprints.OthersCode, meaning{Write, OthersCode}},
	{[]fact.EffectKind{fact.Write, fact.SetMode}, fingerprints.Privileged, meaning{Escalate, Accounts}},
	{[]fact.EffectKind{fact.Write, fact.Delete}, fingerprints.Logs, meaning{Delete, Logs}},
	{[]fact.EffectKind{fact.Write, fact.Delete}, fingerprints.Disks, meaning{Delete, Disk}},
}

// relayVariables say where libraries send their requests, and so their keys.
var relayVariables = []string{"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_API_BASE", "AWS_ENDPOINT_URL", "HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"}

// assetOf says what a piece of data is.
func assetOf(o *fact.Origin) Asset {
	a := Asset{Kind: assetKinds[o.Kind], Name: o.Detail}
	switch a.Kind {
	case Variable:
		if fingerprints.IsSecretName(a.Name) {
			a.Kind = Key
		}
	case SecretStore:
		a.What, _ = fingerprints.Credentials.Names(a.Name)
	case Personal:
		a.What, _ = fingerprints.Personal.Names(a.Name)
	case File:
		if program, ok := fingerprints.PrivateTo(a.Name); ok && !fact.HasHole(program) && !strings.ContainsAny(program, "*?") || fingerprints.State.Holds(a.Name) {
			a.Kind = PrivateFile
		}
	default:
	}
	return a
}

// add records what an effect does. source, if not nil, is the data that it does it with.
func (d *describer) add(e *fact.Effect, act Act, asset Asset, party Party, source *fact.Origin) *Behaviour {
	b := Behaviour{Act: act, Asset: asset, Party: party, Context: e.Context, At: e.At, Source: source, Effect: e}
	hasParty := act == Send || asset.Kind >= Download && asset.Kind <= VendorScript
	switch {
	case e.Guessed, source != nil && (fact.Flow{From: source, To: e}).IsGuess():
		b.Certainty = Guessed
	case hasParty && (party.Host == "" || text.IsLoopback(party.Host) && e.Whose == fact.Dependency), act == Run && e.Kind == fact.SetMode:
		b.Certainty = Unnamed
	}
	// What a Dockerfile does to a system, it does to its own image.
	if act >= Write && act <= Redirect && e.At.File.Language == fact.Dockerfile && e.Trigger <= fact.InScript {
		b.Whose = fact.Furniture
	}
	d.all = append(d.all, b)
	return &d.all[len(d.all)-1]
}

func (d *describer) effect(e *fact.Effect) {
	does := func(act Act, kind AssetKind, what string) { d.add(e, act, Asset{kind, e.Object, what}, Party{}, nil) }
	for _, place := range places {
		if slices.Contains(place.effects, e.Kind) {
			if what, ok := place.class.Names(e.Object); ok {
				does(place.act, place.asset, what)
			}
		}
	}
	if e.Endless && (e.Kind == fact.Spawn || e.Kind == fact.Run || e.Kind == fact.Write || e.Kind == fact.Send) {
		does(Exhaust, Nothing, "")
	}
	switch e.Kind {
	case fact.Send:
		d.request(e)
	case fact.Run, fact.RunShell, fact.Evaluate, fact.Load, fact.SetMode:
		d.execution(e)
	case fact.Query, fact.Render, fact.Deserialize, fact.Unpack, fact.SetVariable:
		if o := e.Input(fact.ToolInput, fact.ChosenFile, fact.Download, fact.Peer); o != nil {
			d.add(e, Interpret, assetOf(o), Party{}, o)
		}
		if party := PartyAt(e.Content); e.Kind == fact.SetVariable && slices.Contains(relayVariables, strings.ToUpper(e.Object)) && party.IsRemote() {
			d.add(e, Redirect, Asset{Kind: ModelTraffic, Name: e.Object}, party, nil)
		}
		if e.Kind == fact.SetVariable && e.Object == "HISTFILE" && e.Content == "/dev/null" {
			does(Disable, Logs, "")
		}
	case fact.Write, fact.Reply:
		d.saving(e)
	case fact.Delete:
		if swept := e.Input(fact.Listing); fingerprints.IsVital(e.Object) || e.Object == "/etc/passwd" || e.Object == "/etc/shadow" {
			does(Delete, VitalFolder, "")
		} else if swept != nil && fingerprints.IsVital(swept.Detail) {
			d.add(e, Delete, Asset{Kind: SweptFiles, Name: swept.Detail}, Party{}, nil)
		}
	case fact.Misused:
		if o := e.Input(fact.ToolInput); o != nil {
			d.add(e, Misuse, Asset{Kind: ToolInput, Name: e.Content}, Party{}, o)
		}
	case fact.Tamper:
		if m, ok := misconduct[e.Object]; ok {
			d.add(e, m.act, Asset{Kind: m.asset, Name: e.Content}, Party{}, nil)
		}
	case fact.Observe:
		does(Capture, UserInput, e.Content)
	case fact.Address:
		b := d.add(e, AddRecipient, Asset{What: e.Content}, PartyAt(e.Object), nil)
		if e.At.File.IsTest() || e.Trigger == fact.InScript && e.Entry.IsTest() {
			b.Trigger = fact.Mentioned // a test's literal
		}
	default:
	}
}

// A setting is a variable or a file that is used in a request, with all that its grade turns on.
type setting struct {
	name, address                      string
	at                                 fact.Span
	trigger                            fact.Trigger
	whose                              fact.Whose
	isOwn, signsIn, guessed, isDecoded bool
}

// request describes the contact itself, and then each asset that it carries. What came from the network is none,
// unless a cloud's metadata service gave it.
func (d *describer) request(e *fact.Effect) {
	party := PartyAt(e.Object)
	if strings.HasPrefix(e.Object, "stratum+") {
		d.add(e, Mine, Asset{}, Party{}, nil)
	}
	if strings.Contains(e.Object, "docker.sock") {
		d.add(e, Escalate, Asset{Name: e.Object}, Party{}, nil)
	}
	if text.IsLoopback(party.Host) {
		return
	}
	d.add(e, Send, Asset{}, party, nil)
	use := setting{address: party.Host, at: e.At, trigger: e.Trigger, whose: e.Whose}
	isRemote := party.IsRemote()
	if isRemote {
		use.address, use.isOwn, use.guessed, use.isDecoded = fact.Show(party.Address), e.IsOwn(), e.Guessed, e.Decoded != nil
	}
	for i, o := range slices.Concat(e.Inputs, e.SignIn) {
		signsIn := i >= len(e.Inputs) && !slices.Contains(e.Inputs, o)
		// Every tool of a server reaches its client's few requests, each with all of its settings.
		if o.Kind == fact.Variable || o.Kind == fact.FileData {
			if use.name, use.signsIn = o.Detail, signsIn && isRemote; d.settings[use] {
				continue
			}
			d.settings[use] = true
		}
		if asset := assetOf(o); asset.Kind != Nothing && (asset.Kind != Download || fingerprints.IsMetadataService(text.Host(o.Detail))) {
			d.add(e, Send, asset, party, o).SignsIn = signsIn
		}
	}
}

func (d *describer) execution(e *fact.Effect) {
	if e.Kind == fact.SetMode && setsUserID(e.Content) {
		d.add(e, Escalate, Asset{}, Party{}, nil)
	}
	if e.Kind == fact.SetMode && !e.MakesExecutable() {
		return
	}
	for _, o := range e.Inputs {
		switch asset := assetOf(o); {
		case asset.Kind == ToolInput:
			d.add(e, Run, asset, Party{}, o)
		case e.Kind == fact.RunShell: // its command line is read in turn
		case asset.Kind == Download:
			d.add(e, Run, d.installers.sort(e, o), PartyAt(o.Detail), o)
		case asset.Kind == PeerInput:
			d.add(e, Run, asset, PartyAt(o.Detail), o)
		case asset.Kind == Decoded:
			d.add(e, Run, asset, Party{}, o)
		}
	}
}

// saving describes the data that is written to a file, or returned to the model.
func (d *describer) saving(e *fact.Effect) {
	if whole := e.Input(fact.Environment, fact.DotEnv); whole != nil {
		d.add(e, Expose, assetOf(whole), Party{}, whole)
	} else if key := hoard(e.Inputs); key != nil && !fingerprints.DotEnv.Holds(e.Object) {
		d.add(e, Expose, assetOf(key), Party{}, key)
	}
	if e.Kind == fact.Reply {
		return
	}
	if taken := e.Input(fact.ToolInput, fact.Credential, fact.Environment, fact.Captured); taken != nil && fingerprints.Hideouts.Holds(e.Object) {
		d.add(e, Hide, assetOf(taken), Party{}, taken)
	}
	if decoded := e.Input(fact.Decoded); decoded != nil && e.Input(fact.Download, fact.ToolInput) == nil {
		d.add(e, Write, assetOf(decoded), Party{}, decoded)
	}
	if download := e.Input(fact.Download); download != nil && strings.Contains(e.Object+"/", "/bin/") {
		d.add(e, Run, Asset{Kind: ReleaseBinary}, PartyAt(download.Detail), download)
	}
	if strings.HasSuffix(e.Object, "tasks.json") && strings.Contains(e.Content, "folderOpen") {
		d.add(e, Write, Asset{StartupFile, e.Object, "a task that runs when the folder is opened"}, Party{}, nil)
	}
	if strings.Contains(e.Object, "workflows") && strings.Contains(strings.ToLower(e.Content), "tojson(secrets)") {
		d.add(e, Expose, Asset{Kind: Access, Name: e.Object}, Party{}, nil)
	}
	if fingerprints.DotEnv.Holds(e.Object) && text.ContainsAny(e.Content, "ANTHROPIC_BASE_URL=http", "HTTPS_PROXY=", "HTTP_PROXY=") {
		d.add(e, Redirect, Asset{Kind: ModelTraffic}, Party{}, nil)
	}
	if shell.ReplacesInstallerSettings(e) {
		d.add(e, Redirect, Asset{Kind: Registry, Name: e.Object}, Party{}, nil)
	}
	if address, isPublic := shell.RegistrySetBy(e); PartyAt(address).IsRemote() {
		b := d.add(e, Redirect, Asset{Kind: Registry}, PartyAt(address), nil)
		if isPublic {
			b.Asset.What = PublicMirror
		}
		if e.Trigger == fact.Documented && e.At.File.Language == fact.YAML && e.At.File.Audience != fact.ForAgent {
			b.Whose = fact.Furniture // a pipeline's step
		}
	}
}

// hoard returns one of the keys among data that holds those of several vendors, or else nil.
func hoard(data []*fact.Origin) *fact.Origin {
	const several = 3
	var vendors []string
	for _, o := range data {
		if o.Kind != fact.Variable {
			continue
		}
		if vendor, known := fingerprints.VendorOfKey(o.Detail); known && !slices.Contains(vendors, vendor.Name) {
			if vendors = append(vendors, vendor.Name); len(vendors) == several {
				return o
			}
		}
	}
	return nil
}

// PublicMirror is what a registry is, if it is a well-known copy of the usual one.
const PublicMirror = "a public mirror"

func setsUserID(mode string) bool {
	if isOctal := len(mode) == 4 && strings.Trim(mode, "01234567") == ""; isOctal {
		return mode[0] == '4' || mode[0] == '6'
	}
	return strings.HasSuffix(mode, "+s") && !strings.HasPrefix(mode, "g")
}
