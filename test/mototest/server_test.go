//go:build moto

package mototest_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/test/mototest"
)

// connect returns the configuration that a child process would find, with no retries.
func connect(t *testing.T, s *mototest.Server) aws.Config {
	s.Setenv(t)
	cfg, err := config.LoadDefaultConfig(t.Context(), config.WithRetryMaxAttempts(1))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return cfg
}

func TestReadsLag(t *testing.T) {
	const lag = 2 * time.Second
	g, ctx := NewWithT(t), t.Context()
	s := mototest.Start(t, mototest.Faults{ReadLag: lag})
	client := elb.NewFromConfig(connect(t, s))
	certificates, bystanders := s.Certificates(t), s.Bystanders(t)
	_, subnets := s.DefaultSubnets(t)

	start := time.Now()
	made, err := client.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{Name: new("new"), Subnets: subnets})
	g.Expect(err).NotTo(HaveOccurred())
	arn := *made.LoadBalancers[0].LoadBalancerArn
	describe := func() (*elb.DescribeLoadBalancersOutput, error) {
		return client.DescribeLoadBalancers(ctx, &elb.DescribeLoadBalancersInput{LoadBalancerArns: []string{arn}})
	}
	g.Expect(describe()).Error().To(MatchError(ContainSubstring("LoadBalancerNotFound")))
	g.Expect(s.Inventory(t)).To(ContainElement(arn))
	g.Eventually(describe, 5*lag, lag/20).Should(HaveField("LoadBalancers", ConsistOf(
		HaveField("EnablePrefixForIpv6SourceNat", types.EnablePrefixForIpv6SourceNatEnumOff))))
	g.Expect(time.Since(start)).To(BeNumerically(">=", lag))

	g.Expect(client.ModifyListener(ctx, &elb.ModifyListenerInput{
		ListenerArn: &bystanders.Listener, Protocol: types.ProtocolEnumHttps, Certificates: []types.Certificate{{CertificateArn: &certificates[1]}},
	})).Error().NotTo(HaveOccurred())
	listeners := func() (*elb.DescribeListenersOutput, error) {
		return client.DescribeListeners(ctx, &elb.DescribeListenersInput{LoadBalancerArn: &bystanders.LoadBalancer})
	}
	g.Expect(listeners()).To(HaveField("Listeners", ConsistOf(HaveField("Protocol", types.ProtocolEnumHttp))))
	g.Eventually(listeners, 5*lag, lag/20).Should(HaveField("Listeners", ConsistOf(HaveField("Protocol", types.ProtocolEnumHttps))))

	observer := &recorder{TB: t}
	bystanders.AssertUnchanged(observer)
	g.Expect(observer.failed).To(BeTrue(), "AssertUnchanged missed the listener's new protocol")
}

type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Errorf(string, ...any) { r.failed = true }

func TestKeysAreCheckedAndExpire(t *testing.T) {
	const ttl = time.Second
	g, ctx := NewWithT(t), t.Context()
	s := mototest.Start(t, mototest.Faults{CredentialTTL: ttl})
	cfg := connect(t, s)
	key, err := cfg.Credentials.Retrieve(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Secrets()).To(ConsistOf(key.SecretAccessKey, key.SessionToken))

	listAs := func(id, secret string) error {
		_, err := elb.NewFromConfig(cfg).DescribeTargetGroups(ctx, nil, func(o *elb.Options) {
			o.Credentials = credentials.NewStaticCredentialsProvider(id, secret, key.SessionToken)
		})
		return err
	}
	g.Expect(listAs("unknown", key.SecretAccessKey)).To(MatchError(ContainSubstring("InvalidClientTokenId")))
	g.Expect(listAs(key.AccessKeyID, "wrong")).To(MatchError(ContainSubstring("SignatureDoesNotMatch")))
	g.Eventually(listAs, 10*ttl, ttl/10).WithArguments(key.AccessKeyID, key.SecretAccessKey).Should(MatchError(ContainSubstring("ExpiredToken")))
	g.Expect(elb.NewFromConfig(cfg).DescribeTargetGroups(ctx, nil)).Error().NotTo(HaveOccurred())
}
