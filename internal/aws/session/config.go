package session

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
)

// callTimeout bounds one HTTP exchange with AWS.
const callTimeout = 30 * time.Second

// httpClient's connections close when life ends. The SDK clones its transport, and offers no other way.
func httpClient(life context.Context) *awshttp.BuildableClient {
	return awshttp.NewBuildableClient().WithTimeout(callTimeout).WithTransportOptions(func(t *http.Transport) {
		dial := t.DialContext
		t.MaxIdleConnsPerHost = 64
		t.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dial(ctx, network, address)
			if err == nil {
				context.AfterFunc(life, func() { _ = conn.Close() })
			}
			return conn, err
		}
	})
}

// withEndpoint repairs the STS client that assumes a profile's role. The SDK makes it before it
// reads AWS_ENDPOINT_URL, so it would go to AWS whatever that says.
func withEndpoint[Client any](client *Client) {
	tokens, made := any(*client).(*sts.Client)
	if url := os.Getenv("AWS_ENDPOINT_URL"); made && url != "" && tokens.Options().BaseEndpoint == nil {
		*client = any(sts.New(tokens.Options(), func(o *sts.Options) { o.BaseEndpoint = &url })).(Client)
	}
}

// redactingCache hides a credential_process's failure, whose text can quote the keys that it printed.
type redactingCache struct{ *aws.CredentialsCache }

func (c redactingCache) Retrieve(ctx context.Context) (aws.Credentials, error) {
	credentials, err := c.CredentialsCache.Retrieve(ctx)
	if errors.As(err, new(*processcreds.ProviderError)) {
		err = errors.New("the profile's credential_process failed, or printed something other than its JSON; run it to see why")
	}
	return credentials, err
}

func loadConfig(ctx context.Context, options Options, client config.HTTPClient) (aws.Config, error) {
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithHTTPClient(client),
		config.WithEndpointCredentialOptions(func(o *endpointcreds.Options) { o.HTTPClient = client }),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) { withEndpoint(&o.Client) }),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) { withEndpoint(&o.Client) }),
		config.WithLogger(logging.Nop{}))
	if err != nil {
		return cfg, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	if cfg.Region == "" {
		return cfg, errors.New("no AWS region: set AWS_REGION, or a region in the AWS profile")
	}
	if cache, ok := cfg.Credentials.(*aws.CredentialsCache); ok {
		cfg.Credentials = redactingCache{cache}
	}
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return cfg, fmt.Errorf("no AWS credentials: set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY: %w", err)
	}
	cfg.Retryer = retryer(cfg.Credentials)
	if options.RoleARN == "" {
		return cfg, nil
	}
	role := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), options.RoleARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = options.Name
	})
	cfg.Credentials = aws.NewCredentialsCache(role, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = time.Minute })
	cfg.Retryer = retryer(cfg.Credentials)
	if _, err := cfg.Credentials.Retrieve(ctx); err != nil {
		return cfg, fmt.Errorf("assuming the role %s: %w", options.RoleARN, err)
	}
	return cfg, nil
}
