# Static and with these flags, as the tester builds the controller: they then share compiled packages.
export CGO_ENABLED := 0
GO_FLAGS := -trimpath -gcflags=all=-dwarf=false
# A lazier garbage collector takes an eighth off a first build.
GO_BUILD := GOGC=400 GOMEMLIMIT=3GiB go build $(GO_FLAGS)
GO_TEST := go test $(GO_FLAGS) -count=1 -timeout=40m $(TESTFLAGS)
# The end-to-end tests spend much of their time waiting, so more of them run at once than a small machine has cores.
PARALLEL ?= 6
TESTER := kubetest2-tester-ackdrift
TOOL := hack/tool

# With RACE=1, the unit tests and the tester that the end-to-end tests start have the race detector.
ifdef RACE
GO_TEST := CGO_ENABLED=1 ACKDRIFT_TEST_RACE=1 $(GO_TEST) -race
endif

# Without micromamba this is empty, and the tester builds kube-apiserver and etcd from Go modules.
WITH_CONTROL_PLANE = assets=$$($(TOOL) control-plane) && KUBEBUILDER_ASSETS=$$assets

.PHONY: help build run test test-long test-kind test-moto test-browser fuzz verify generate models bench install dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## build the tester into bin/
	@echo "building bin/$(TESTER); the first time takes a few minutes"
	@$(GO_BUILD) -o bin/ ./$(TESTER)

run: build ## run the drift suite on a local control plane; ARGS are more flags
	@$(WITH_CONTROL_PLANE) bin/$(TESTER) --cluster=local $(ARGS)

# The two packages that wait the most are named first, so that the others run meanwhile.
test: ## unit tests, and the end-to-end tests on a local control plane
	$(WITH_CONTROL_PLANE) $(GO_TEST) -p=3 -parallel=$(PARALLEL) $(or $(PACKAGES),./test ./test/scripted ./...)

test-long: ## the end-to-end tests that run a whole suite, or need many runs
	$(WITH_CONTROL_PLANE) $(GO_TEST) -tags=long -run='^TestLong' ./test

test-kind: ## the end-to-end tests on kind; NODE_IMAGE picks the node image
	$(WITH_CONTROL_PLANE) $(GO_TEST) -p=1 -tags=kind -run='^Test(On)?Kind' ./test ./internal/cluster/podlogs

test-moto: ## the tests that need moto or the AWS CLI: the wire formats, IAM and SQS, a finding's commands, the installed tester, and moto as an account
	moto=$$($(TOOL) moto) && $(WITH_CONTROL_PLANE) MOTO_SERVER=$$moto $(GO_TEST) -tags=moto ./internal/aws/... ./internal/services/elbv2/account ./test/mototest
	moto=$$($(TOOL) moto) && sqs=$$($(TOOL) sqs-controller) && clients=$$($(TOOL) clients) && $(WITH_CONTROL_PLANE) MOTO_SERVER=$$moto SQS_CONTROLLER=$$sqs CLIENTS=$$clients $(GO_TEST) -tags=moto -run='^Test(Account|Commands|Installed|StandIn)' ./test

test-browser: ## the tests of report.html; needs chromium
	$(GO_TEST) -tags=browser ./internal/report/page

fuzz: ## run each fuzz target for FUZZTIME, 2m unless given
	@for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test $(GO_FLAGS) -run='^$$' -fuzz="^$$target\$$" -fuzztime=$(or $(FUZZTIME),2m) ./$$(dirname $$file) || exit; \
		done; \
	done

verify: ## gofmt, go vet, golangci-lint, a tidy go.mod, and generated docs
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	@! git grep -n '//nolint' -- '*.go' || { echo "mend the code instead: golangci-lint's cache loses these when a second checkout is linted"; exit 1; }
	go mod tidy -diff
	go vet $(GO_FLAGS) -tags=kind,moto,browser,long ./...
	lint=$$($(TOOL) golangci-lint) && GOFLAGS="$$(go env GOFLAGS) $(GO_FLAGS)" $$lint run
	go run $(GO_FLAGS) ./hack/gendocs -check

generate: ## rewrite the generated parts of docs/
	go run $(GO_FLAGS) ./hack/gendocs

models: ## rewrite the models of AWS's services from botocore's and CloudFormation's
	botocore=$$($(TOOL) botocore) && cfnlint=$$($(TOOL) cfn-lint) && go run $(GO_FLAGS) ./hack/genmodels "$$botocore" "$$cfnlint"

bench: build ## measure the figures of docs/benchmarks.md; BENCH picks some, and kind needs Docker
	moto=$$($(TOOL) moto) && $(WITH_CONTROL_PLANE) MOTO_SERVER=$$moto go test $(GO_FLAGS) -tags=moto$$(docker ps >/dev/null 2>&1 && echo ,kind) -timeout=60m -run='^$$' -bench='$(or $(BENCH),.)' -benchtime=$(or $(RUNS),3)x ./test ./test/scripted

install: ## install the tester where kubetest2 can find it
	go install $(GO_FLAGS) ./$(TESTER)

dist: ## archives for Linux and macOS, with checksums, in dist/
	hack/dist
