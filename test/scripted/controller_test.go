package scripted

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/document"
)

// habits are the ways in which controllers differ.
type habits struct {
	// resync is an hour unless it is set. The wait for a busy widget always is.
	resync time.Duration
	// patchesStatus, if set, says whether a reconcile that ends with err patches the status.
	patchesStatus func(err error) bool
	// patchesOnlyChanges makes the patch empty if the status stays as it was.
	patchesOnlyChanges bool
	assumesRoles       bool

	createsByPut, readsShelf, looksUpID, readsPolicy, reportsNoARN bool
	// readsTwice repeats the first read, as late initialization does.
	readsTwice          bool
	updatesOneAtATime   bool
	awaitsDeletion      bool
	neverDeletes        bool
	missesDeletedDate   bool
	terminalIfDenied    bool
	disablesInstead     bool
	failsOnIgnoredDrift bool
	// comparesUnset takes a field that the spec lacks for a difference.
	comparesUnset bool
	// refusesMaterial goes Terminal over any widget that has one.
	refusesMaterial bool
	// These are each a fault that one spec is about.
	takesOver, deletesUnmanaged, keepsFinalizer, retriesInvalid, staysTerminal bool
	ignoresState, copiesWhileBusy, letsGoWhileBusy, stopsWhileDeleting         bool
	readsFirstPage, sendsPasswordOnce                                          bool
	// findsInListing looks for the widget among all of them.
	findsInListing bool
	// retryAfter, if set, is how long a failed reconcile waits.
	retryAfter time.Duration
}

// The errors that the runtime does not simply retry.
var (
	errBusy     = errors.New("the widget is busy")
	errGone     = errors.New("the object has been deleted")
	errTerminal = errors.New("the zone of a widget cannot be changed")
)

type controller struct {
	habits
	notFound string
	api      dynamic.Interface
	config   aws.Config
	queue    workqueue.TypedRateLimitingInterface[types.NamespacedName]
}

// namingKind puts the kind into the user agent, as the runtime does.
type namingKind struct{ aws.HTTPClient }

func (c namingKind) Do(r *http.Request) (*http.Response, error) {
	r.Header.Set("User-Agent", "CRDKind/Widget")
	return c.HTTPClient.Do(r)
}

func (w *world) startController(h habits) (stop func()) {
	cluster, err := kube.Connect(w.viaProxy)
	w.must(err)
	c := &controller{habits: h, notFound: w.aws.notFoundCode(), api: cluster.Dynamic, config: w.config.Gateway.Config(),
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[types.NamespacedName](time.Millisecond, time.Second))}
	c.config.Credentials = credentials.StaticCredentialsProvider{Value: w.config.Gateway.Keys(gateway.Controller)}
	c.config.HTTPClient = namingKind{c.config.HTTPClient}

	ctx, cancel := context.WithCancel(w.ctx)
	events, err := c.api.Resource(widgets).Watch(ctx, metav1.ListOptions{})
	var running sync.WaitGroup
	stop = sync.OnceFunc(func() {
		cancel()
		c.queue.ShutDown()
		running.Wait()
		cluster.Close()
	})
	w.must(err)
	running.Go(func() { c.inform(events) })
	for range 32 {
		running.Go(func() { c.work(ctx) })
	}
	return stop
}

// inform passes over an event that changes neither the generation nor the annotations.
func (c *controller) inform(events watch.Interface) {
	known := map[types.NamespacedName]*unstructured.Unstructured{}
	for event := range events.ResultChan() {
		object, isObject := event.Object.(*unstructured.Unstructured)
		if !isObject {
			return
		}
		key := types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
		if old := known[key]; event.Type != watch.Modified || old.GetGeneration() != object.GetGeneration() || !maps.Equal(old.GetAnnotations(), object.GetAnnotations()) {
			c.queue.Add(key)
		}
		known[key] = object
	}
}

func (c *controller) work(ctx context.Context) {
	for key, ended := c.queue.Get(); !ended; key, ended = c.queue.Get() {
		switch err := c.reconcile(ctx, key); {
		case err == nil:
			c.queue.Forget(key)
			c.queue.AddAfter(key, cmp.Or(c.resync, time.Hour))
		case errors.Is(err, errBusy):
			c.queue.AddAfter(key, time.Hour)
		case errors.Is(err, errTerminal) || errors.Is(err, errGone):
		case c.retryAfter > 0:
			c.queue.AddAfter(key, c.retryAfter)
		default:
			c.queue.AddRateLimited(key)
		}
		c.queue.Done(key)
	}
}

// reconciliation is one reconcile of one object.
type reconciliation struct {
	*controller
	ack.Object
	client dynamic.ResourceInterface
	aws    *wire.Client
	name   any
	status document.Object
}

func (c *controller) reconcile(ctx context.Context, key types.NamespacedName) error {
	client := c.api.Resource(widgets).Namespace(key.Namespace)
	object, err := client.Get(ctx, key.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return errGone
	}
	if err != nil {
		return err
	}
	r := &reconciliation{controller: c, Object: ack.Object{Unstructured: object}, client: client, status: document.Object{}}
	r.name = r.Spec()["name"]
	maps.Copy(r.status, r.Status())
	if err := r.connect(ctx); err != nil {
		return err
	}
	if r.GetDeletionTimestamp() != nil {
		err = r.delete(ctx)
	} else {
		err = r.sync(ctx)
	}
	if hasCode(err, "ValidationException") && !c.retriesInvalid {
		err = errors.Join(errTerminal, err)
	}
	if c.patchesStatus == nil || c.patchesStatus(err) {
		r.patchStatus(ctx, err)
	}
	return err
}

// connect assumes the role of the IAMRoleSelector that the object's label names.
func (r *reconciliation) connect(ctx context.Context) error {
	config := r.config
	if r.assumesRoles {
		selectors := schema.GroupVersionResource{Group: "services.k8s.aws", Version: "v1alpha1", Resource: "iamroleselectors"}
		selector, err := r.api.Resource(selectors).Get(ctx, r.GetLabels()["ackdrift.dev/resource"], metav1.GetOptions{})
		if err != nil {
			return err
		}
		role := ack.Object{Unstructured: selector}.Spec()["arn"]
		reply, err := wire.MustLoad("sts").Client(config).Call(ctx, "AssumeRole", document.Object{"RoleArn": role, "RoleSessionName": "scripted"})
		if err != nil {
			return err
		}
		keys := reply["Credentials"].(document.Object)
		config.Credentials = credentials.NewStaticCredentialsProvider(keys["AccessKeyId"].(string), keys["SecretAccessKey"].(string), keys["SessionToken"].(string))
	}
	r.aws = service.NewClient(config)
	return nil
}

func (r *reconciliation) patch(ctx context.Context, patch document.Object, subresource ...string) error {
	body, _ := json.Marshal(patch)
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		_, err := r.client.Patch(ctx, r.GetName(), types.MergePatchType, body, metav1.PatchOptions{}, subresource...)
		return err
	})
}

func (r *reconciliation) patchStatus(ctx context.Context, err error) {
	condition := func(conditionType, status, message string) any {
		return document.Object{"type": conditionType, "status": status, "message": message}
	}
	switch {
	case err == nil:
		r.status["conditions"] = []any{condition(ack.SyncedCondition, "True", "")}
	case errors.Is(err, errTerminal):
		r.status["conditions"] = []any{condition(ack.SyncedCondition, "False", ""), condition(ack.TerminalCondition, "True", err.Error())}
	default:
		r.status["conditions"] = []any{condition(ack.SyncedCondition, "Unknown", ""), condition(ack.RecoverableCondition, "True", err.Error())}
	}
	patch := document.Object{"status": r.status}
	if r.patchesOnlyChanges && document.Equal(r.status, r.Status()) {
		patch = document.Object{}
	}
	_ = r.patch(ctx, patch, "status") // The object may have gone.
}

const finalizer = "finalizers.athena.services.k8s.aws/Widget"

func (r *reconciliation) isManaged() bool { return slices.Contains(r.GetFinalizers(), finalizer) }

func (r *reconciliation) setManaged(ctx context.Context, managed bool) error {
	if r.isManaged() == managed {
		return nil
	}
	finalizers := slices.DeleteFunc(r.GetFinalizers(), func(name string) bool { return name == finalizer })
	if managed {
		finalizers = append(finalizers, finalizer)
	}
	r.SetFinalizers(finalizers)
	return r.patch(ctx, document.Object{"metadata": document.Object{"finalizers": finalizers}})
}

func hasCode(err error, code string) bool {
	refusal, answered := errors.AsType[*wire.Error](err)
	return answered && refusal.Code == code
}

// read returns nil if the widget is not in AWS.
func (r *reconciliation) read(ctx context.Context) (document.Object, error) {
	input := document.Object{"Name": r.name}
	if r.readsShelf {
		if _, err := r.aws.Call(ctx, "DescribeShelf", document.Object{"ShelfName": "main"}); err != nil {
			return nil, err
		}
	}
	if r.findsInListing {
		if listed, err := r.isListed(ctx); !listed {
			return nil, err
		}
	}
	if r.looksUpID {
		reply, err := r.aws.Call(ctx, "ListWidgets", input)
		listed, _ := reply["Widgets"].([]any)
		if len(listed) == 0 {
			return nil, err
		}
		input = document.Object{"WidgetId": listed[0].(document.Object)["WidgetId"]}
	}
	reply, err := r.aws.Call(ctx, "DescribeWidget", input)
	if err == nil && r.readsTwice {
		reply, err = r.aws.Call(ctx, "DescribeWidget", input)
	}
	latest, _ := reply["Widget"].(document.Object)
	if r.terminalIfDenied && hasCode(err, "AccessDenied") {
		return nil, errors.Join(errTerminal, err)
	}
	if hasCode(err, r.notFound) || latest["DeletedDate"] != nil && !r.missesDeletedDate || latest["Status"] == "INACTIVE" {
		return nil, nil
	}
	return latest, err
}

func (r *reconciliation) isListed(ctx context.Context) (bool, error) {
	for input := (document.Object{}); ; {
		reply, err := r.aws.Call(ctx, "ListAllWidgets", input)
		if listed := slices.Contains(document.Texts(reply), document.Text(r.name)); listed || reply["NextToken"] == nil || r.readsFirstPage {
			return listed, err
		}
		input["NextToken"] = reply["NextToken"]
	}
}

// password returns the value of the Secret that the spec names, or nil.
func (r *reconciliation) password(ctx context.Context) any {
	reference, _ := r.Spec()["password"].(document.Object)
	if reference == nil {
		return nil
	}
	secret, err := r.api.Resource(schema.GroupVersionResource{Version: "v1", Resource: "secrets"}).Namespace(r.GetNamespace()).Get(ctx, document.Text(reference["name"]), metav1.GetOptions{})
	if err != nil {
		return nil
	}
	return document.At(secret.Object, "stringData."+document.Text(reference["key"])).Data()
}

var specFields = []string{"name", "description", "color", "zone", "material", "origin"}

func memberOf(field string) string { return strings.ToUpper(field[:1]) + field[1:] }

func (r *reconciliation) sync(ctx context.Context) error {
	annotations := r.GetAnnotations()
	readOnly, adopts := annotations[ack.ReadOnlyAnnotation] == "true", annotations[ack.AdoptionPolicyAnnotation] == "adopt"
	adoptsNow := adopts && annotations[ack.AdoptedAnnotation] == "" && !r.isManaged()
	if r.staysTerminal && r.Terminal() {
		return errTerminal
	}
	if adoptsNow {
		var fields document.Object
		_ = json.Unmarshal([]byte(annotations[ack.AdoptionFieldsAnnotation]), &fields)
		r.name = fields["name"]
	}
	latest, err := r.read(ctx)
	switch {
	case err != nil:
		return err
	case latest == nil && (readOnly || adopts):
		return errors.New("the widget is not in AWS")
	case latest == nil:
		return r.create(ctx)
	case !r.isManaged() && !readOnly && annotations[ack.AdoptionPolicyAnnotation] == "" && !r.takesOver:
		return errors.Join(errTerminal, errors.New("the widget exists already"))
	case latest["Status"] != "ACTIVE" && r.copiesWhileBusy:
		return cmp.Or(r.patch(ctx, document.Object{"spec": document.Object{"description": latest["Description"]}}), errBusy)
	}
	if err := cmp.Or(r.setManaged(ctx, true), r.noteState(latest)); err != nil || readOnly {
		return err
	}
	if adoptsNow {
		spec := document.Object{}
		for _, field := range specFields {
			spec[field] = latest[memberOf(field)]
		}
		return r.patch(ctx, document.Object{"spec": spec, "metadata": document.Object{"annotations": document.Object{ack.AdoptedAnnotation: "true"}}})
	}
	return cmp.Or(r.update(ctx, latest), r.removePolicy(ctx))
}

func (r *reconciliation) noteState(latest document.Object) error {
	r.status["widgetID"] = latest["WidgetId"]
	if !r.reportsNoARN {
		r.status["ackResourceMetadata"] = document.Object{"arn": latest["WidgetArn"]}
	}
	if latest["Status"] != "ACTIVE" && !r.ignoresState {
		return errBusy
	}
	return nil
}

func (r *reconciliation) create(ctx context.Context) error {
	if err := r.setManaged(ctx, true); err != nil {
		return err
	}
	if r.refusesMaterial && r.Spec()["material"] != nil {
		return errTerminal
	}
	action, input := "CreateWidget", document.Object{}
	if r.createsByPut {
		action = "PutWidget"
	}
	for field, value := range r.Spec() {
		input[memberOf(field)] = value
	}
	input["Password"] = r.password(ctx)
	reply, err := r.aws.Call(ctx, action, input)
	if _, refused := errors.AsType[*wire.Error](err); refused && !r.keepsFinalizer {
		return errors.Join(err, r.setManaged(ctx, false))
	}
	if err != nil {
		return err
	}
	r.status["password"] = input["Password"]
	return r.noteState(reply["Widget"].(document.Object))
}

// update passes over the material and the origin in silence.
func (r *reconciliation) update(ctx context.Context, latest document.Object) error {
	differs := func(field string) bool {
		ignored := strings.Contains(r.GetAnnotations()[ack.IgnoreAnnotation], "spec."+field)
		return !ignored && (r.Spec()[field] != nil || r.comparesUnset) && r.Spec()[field] != latest[memberOf(field)]
	}
	if r.failsOnIgnoredDrift && r.GetAnnotations()[ack.IgnoreAnnotation] != "" && r.Spec()["description"] != latest["Description"] {
		return errors.New("the drift cannot be ignored")
	}
	if differs("zone") {
		return errTerminal
	}
	input := document.Object{}
	for _, field := range []string{"color", "description"} {
		if differs(field) && (len(input) == 0 || !r.updatesOneAtATime) {
			input[memberOf(field)] = r.Spec()[field]
		}
	}
	if !document.Equal(r.Spec()["settings"], latest["Settings"]) {
		input["Settings"] = r.Spec()["settings"]
	}
	if password := r.password(ctx); password != r.status["password"] && !r.sendsPasswordOnce {
		input["Password"], r.status["password"] = password, password
	}
	if len(input) == 0 {
		return nil
	}
	input["Name"] = r.name
	_, err := r.aws.Call(ctx, "UpdateWidget", input)
	if err == nil && r.updatesOneAtATime {
		return errBusy
	}
	return err
}

// removePolicy does so because no spec has one.
func (r *reconciliation) removePolicy(ctx context.Context) error {
	if !r.readsPolicy {
		return nil
	}
	_, err := r.aws.Call(ctx, "GetWidgetPolicy", document.Object{"Name": r.name})
	if hasCode(err, "NoSuchPolicyException") {
		return nil
	}
	if err == nil {
		_, err = r.aws.Call(ctx, "DeleteWidgetPolicy", document.Object{"Name": r.name})
	}
	return err
}

func (r *reconciliation) delete(ctx context.Context) error {
	annotations := r.GetAnnotations()
	retains := annotations[ack.DeletionPolicyAnnotation] == "retain" || r.GetNamespace() == retainingNamespace || annotations[ack.ReadOnlyAnnotation] == "true"
	if !retains && (r.isManaged() || r.deletesUnmanaged) {
		latest, err := r.read(ctx)
		if latest["Status"] == "CREATING" && r.letsGoWhileBusy {
			return r.setManaged(ctx, false)
		}
		if latest["Status"] == "DELETING" && r.stopsWhileDeleting {
			return errTerminal
		}
		if err == nil && latest != nil && r.disablesInstead {
			_, err = r.aws.Call(ctx, "UpdateWidget", document.Object{"Name": r.name, "Color": "off"})
		} else if err == nil && latest != nil && latest["Status"] != "DELETING" && !r.neverDeletes {
			_, err = r.aws.Call(ctx, "DeleteWidget", document.Object{"Name": r.name})
		}
		if err != nil {
			return err
		}
		if latest != nil && r.awaitsDeletion && !r.neverDeletes {
			return errBusy
		}
	}
	return r.setManaged(ctx, false)
}
