package hook

var Remedies = remedies
