// Command program uses each exported name of the first release, as another module could.
package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"k8s.io/client-go/kubernetes"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/suites"
)

func main() {
	ctx, dir := context.Background(), os.Args[1]
	cluster, err := deployer.Choose(ctx, deployer.Options{Mode: "local", NodeImage: "", GatewayAddress: "", RunID: "0000abcd", Dir: dir})
	check(err)
	check(cluster.Up(ctx, func(string) {}))
	listener, endpoint, err := cluster.ListenGateway(ctx)
	check(err)
	fmt.Println(cluster.Mode, cluster.Why, cluster.Namespace(), cluster.Borrowed(), cluster.NeedsImage(), deployer.UnderCI())
	fmt.Println(endpoint == "http://"+listener.Addr().(*net.TCPAddr).String(), deployer.Platform("kind").OS)
	_, err = os.Stat(cluster.Kubeconfig)
	check(err)
	_, err = cluster.API.Discovery().ServerVersion()
	check(err)
	check(cluster.Down(ctx))
	swept, err := deployer.Sweep(ctx, "0000abcd", dir, true)
	check(err)
	fmt.Printf("%q\n", swept)

	folder, err := artifacts.Open(dir+"/artifacts", "ack-elbv2-controller", nil)
	check(err)
	journal, err := folder.Journal()
	check(err)
	fmt.Println(journal.Name() == folder.Dir+"/aws_calls.jsonl")
	folder.Close()

	_, err = suites.Load(suites.Sources{Scenarios: []string{"absent.yaml"}, KnownDefects: "absent.yaml"})
	fmt.Println(err != nil)
}

// The rest needs values of internal types, which another module cannot make. It only has to compile.
func _(ctx context.Context, cluster *deployer.Cluster, folder *artifacts.Folder, client kubernetes.Interface, sources suites.Sources) {
	plan := deployer.Plan{Manifests: nil, Binary: "", Image: "", Artifacts: "", Redactor: nil, Patience: time.Minute, Fail: func(error) {}}
	plan.Settings.Region = "us-west-2"
	check(cluster.Install(ctx, plan.Manifests))
	var controller *deployer.Controller
	controller, _ = cluster.Deploy(ctx, plan)
	controller.Expect(ctx, "is not ready")()
	var _ int64 = controller.Generation()
	var _ string = controller.Instances()[0].Path
	var _ []string = controller.Logbook.LastWords("")
	check(controller.Close(ctx))
	check(cluster.Release(ctx, plan.Manifests, "", true))
	check(folder.DumpCluster(ctx, client, "", "", ""))
	check(folder.WriteReports(nil))

	sources.Controller.Dir, sources.Kinds = "", nil
	var suite *suites.Suite
	suite, _ = suites.Load(sources)
	check(suite.Select("", "", ""))
	var _ []string = suite.IDs()
	var _ string = suite.Coverage()[0].Field
	var _ []string = suite.Notices(suite.Unstarted())
	config := secondArgument(suite.Start)
	var _ string = suite.Start(ctx, config).Await("").Reason
	var results suites.Results = suite.Run(ctx, config, true)
	fmt.Println(results.Passed, results.Specs[0].ID, results.Trials[0].Resource)
}

func secondArgument[Argument, Result any](func(context.Context, Argument) Result) (zero Argument) {
	return zero
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
