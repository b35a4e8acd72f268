module github.com/vetgate/vetgate/scan/format/dockerfile/buildkit

go 1.26.8

require (
	github.com/moby/buildkit v0.35.2
	github.com/vetgate/vetgate v0.0.0
)

require (
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/containerd/typeurl/v2 v2.3.0 // indirect
	github.com/pkg/errors v0.9.1 // indirect
	github.com/planetscale/vtprotobuf v0.6.1-0.20240319094008-0393e58bdf10 // indirect
	golang.org/x/text v0.45.0 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

replace github.com/vetgate/vetgate => ../../../..
