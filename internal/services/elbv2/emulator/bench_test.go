package emulator

import (
	"fmt"
	"net/http"
	"testing"
)

func BenchmarkCall(b *testing.B) {
	e := New("eu-west-1")
	create := func(i int) string {
		return fmt.Sprintf("Version=2015-12-01&Action=CreateTargetGroup&Name=g%d&Protocol=HTTP&Port=80&Tags.member.1.Key=k&Tags.member.1.Value=v&VpcId=%s", i, vpcID)
	}
	for i := range 10 {
		post(e, create(i))
	}
	for name, form := range map[string]string{"write": create(0), "list": "Version=2015-12-01&Action=DescribeTargetGroups"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if reply := post(e, form); reply.Code != http.StatusOK {
					b.Fatal(reply.Body)
				}
			}
		})
	}
}
