// A session with a program called Subject, which starts suspended.
import com.sun.jdi.*;
import com.sun.jdi.connect.AttachingConnector;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.List;
import java.util.Map;

final class Debugger {
  final VirtualMachine vm;
  final EventRequestManager requests;
  final ClassType subject;
  final Target target;
  ThreadReference thread;
  private String source;

  Debugger(String text) throws Exception {
    source = text;
    target = new Target("-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0", "-cp",
        Sources.compile("Subject", text).toString(), "Subject");
    AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
        .filter(each -> each.name().endsWith("SocketAttach")).findAny().orElseThrow();
    var arguments = connector.defaultArguments();
    arguments.get("hostname").setValue("127.0.0.1");
    arguments.get("port").setValue(target.line().replaceAll(".* ", ""));
    vm = connector.attach(arguments);
    requests = vm.eventRequestManager();
    vm.eventQueue().remove();
    ClassPrepareRequest prepared = requests.createClassPrepareRequest();
    prepared.addClassFilter("Subject");
    subject = (ClassType) ((ClassPrepareEvent) await(prepared)).referenceType();
  }

  /** Runs until the request's first event. */
  Event await(EventRequest request) throws Exception {
    request.enable();
    vm.resume();
    Event event = vm.eventQueue().remove().eventIterator().nextEvent();
    requests.deleteEventRequest(request);
    if (event instanceof LocatableEvent located) thread = located.thread();
    return event;
  }

  /** Of the first line that contains the text. */
  int lineOf(String text) { return 1 + (int) source.lines().takeWhile(line -> !line.contains(text)).count(); }

  void runTo(String text) throws Exception { await(requests.createBreakpointRequest(subject.locationsOfLine(lineOf(text)).get(0))); }

  int step(int depth) throws Exception {
    StepRequest request = requests.createStepRequest(thread, StepRequest.STEP_LINE, depth);
    for (String library : List.of("java.*", "jdk.*", "sun.*")) request.addClassExclusionFilter(library);
    return ((StepEvent) await(request)).location().lineNumber();
  }

  Value local(int depth, String name) throws Exception {
    StackFrame frame = thread.frame(depth);
    return frame.getValue(frame.visibleVariableByName(name));
  }

  void setLocal(int depth, String name, Value value) throws Exception {
    StackFrame frame = thread.frame(depth);
    frame.setValue(frame.visibleVariableByName(name), value);
  }

  void swap(String text) throws Exception {
    vm.redefineClasses(Map.of(subject, Sources.classFile("Subject", text)));
    source = text;
  }

  List<String> finish() throws Exception {
    vm.resume();
    return target.finish();
  }
}
