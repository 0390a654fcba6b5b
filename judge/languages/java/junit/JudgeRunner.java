package judge.junit;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Lists the tests of some classes, or runs one test, and writes a report in JSON. It keeps to Java
 * 8, because the course's own compile command builds it.
 *
 * <p>The arguments are the report's path and the folders of the tests and of the solution. The
 * lines of the standard input are a token, the unique id of the test to run (empty to list the
 * tests), and the names of classes. The token is written only if the test has passed. The input is
 * closed before any code of the solution is loaded, so that code cannot write a passing report.
 */
final class JudgeRunner {
    private static final int MAX_FRAMES = 200;
    private static final int MAX_CAUSES = 8;
    private static final int MAX_TEXT = 4000;

    private final File report;
    private final List<String> folders;
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;

    private JudgeRunner(String[] arguments) {
        report = new File(arguments[0]);
        folders = Arrays.asList(arguments).subList(1, arguments.length);
    }

    public static void main(String[] arguments) {
        JudgeRunner runner = new JudgeRunner(arguments);
        try {
            List<String> lines = takeInput();
            List<String> classes = lines.subList(2, lines.size());
            if (lines.get(1).isEmpty()) {
                runner.list(classes);
            } else {
                runner.run(lines.get(0), lines.get(1), classes);
            }
        } catch (Throwable error) { // JUnit lets an OutOfMemoryError through
            runner.err.print("Exception in thread \"main\" ");
            error.printStackTrace(runner.err);
        }
        runner.halt(1);
    }

    private static List<String> takeInput() throws IOException {
        List<String> lines = new ArrayList<>();
        try (BufferedReader input =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = input.readLine(); line != null; line = input.readLine()) {
                lines.add(line);
            }
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
        return lines;
    }

    /** Runs one test: alone if there are no classes, and otherwise in its turn among theirs. */
    private void run(String token, String id, List<String> classes) throws Exception {
        Watcher watcher = new Watcher(id) {
            @Override
            void testFinished() {
                if (!classes.isEmpty()) {
                    finish(toJson(token)); // the tests after it must not cost it its verdict
                }
            }
        };
        ClassLoader loader = newLoader();
        execute(classes.isEmpty() ? only(id) : allOf(classes, loader), watcher);
        finish(watcher.toJson(token));
    }

    /** Runs all tests, because only a run shows those that have parameters or are dynamic. */
    private void list(List<String> classes) throws Exception {
        Lister lister = new Lister();
        execute(allOf(classes, newLoader()), lister);
        List<String> tests = new ArrayList<>();
        for (TestIdentifier test : lister.tests) {
            boolean needsEarlier = lister.passed.contains(test) && !passesAlone(test);
            tests.add(lister.toJson(test, needsEarlier));
        }
        finish(object("tests", array(tests), "failures", array(lister.failures)));
    }

    private boolean passesAlone(TestIdentifier test) throws IOException {
        Watcher watcher = new Watcher(test.getUniqueId());
        newLoader();
        execute(only(test.getUniqueId()), watcher);
        return watcher.hasPassed();
    }

    /** Makes JUnit load the tests and the solution anew. It asks its own jars for a class first. */
    private ClassLoader newLoader() throws IOException {
        URL[] urls = new URL[folders.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = new File(folders.get(index)).toURI().toURL();
        }
        ClassLoader loader = new URLClassLoader(urls, JudgeRunner.class.getClassLoader());
        loader.setDefaultAssertionStatus(true); // as Maven and Gradle do
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    private static List<DiscoverySelector> only(String id) {
        return Collections.singletonList(DiscoverySelectors.selectUniqueId(id));
    }

    private static List<DiscoverySelector> allOf(List<String> classes, ClassLoader loader)
            throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String name : classes) {
            Class<?> type = Class.forName(name, false, loader);
            // JUnit finds an inner class through the class around it.
            if (type.getEnclosingClass() == null || Modifier.isStatic(type.getModifiers())) {
                selectors.add(DiscoverySelectors.selectClass(type));
            }
        }
        return selectors;
    }

    private static void execute(List<DiscoverySelector> selectors, TestExecutionListener listener) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        request.selectors(selectors);
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        LauncherFactory.create().execute(request.build(), listener);
    }

    private void finish(String json) {
        try (OutputStream file = new FileOutputStream(report)) {
            file.write(json.getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            error.printStackTrace(err);
            halt(1);
        }
        halt(0);
    }

    /** Ends at once, so that no thread or shutdown hook of the solution has a say. */
    private void halt(int code) {
        out.flush();
        err.flush();
        Runtime.getRuntime().halt(code);
    }

    /** Follows one test, and the classes around it, whose set-up may fail too. */
    private static class Watcher implements TestExecutionListener {
        private final String id;
        private double startSeconds;
        private boolean isSuccessful;
        private boolean isSkipped;
        private Throwable thrown;

        Watcher(String id) {
            this.id = id;
        }

        void testFinished() {}

        boolean hasPassed() {
            return isSuccessful && !isSkipped && thrown == null;
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            // This is the last moment at which no code of the tests or the solution has run.
            if (startSeconds == 0 && node.getParentId().isPresent()) {
                startSeconds = cpuSeconds();
            }
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            isSkipped |= holdsTest(node);
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            if (holdsTest(node) && thrown == null) {
                isSkipped |= result.getStatus() == TestExecutionResult.Status.ABORTED;
                thrown = result.getThrowable().orElse(null);
            }
            if (id.equals(node.getUniqueId())) {
                isSuccessful = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
                testFinished();
            }
        }

        private boolean holdsTest(TestIdentifier node) {
            return (id + "/").startsWith(node.getUniqueId() + "/");
        }

        String toJson(String token) {
            return object(
                    "token", text(hasPassed() ? token : ""),
                    "start_seconds", startSeconds,
                    "is_skipped", isSkipped,
                    "thrown", chainOf(thrown));
        }
    }

    /** Collects the tests in the order in which they run. */
    private static final class Lister implements TestExecutionListener {
        final List<TestIdentifier> tests = new ArrayList<>();
        final Set<TestIdentifier> passed = new HashSet<>();
        final List<String> failures = new ArrayList<>();
        private final Set<TestIdentifier> skipped = new HashSet<>();
        private final Set<TestIdentifier> dynamic = new HashSet<>();
        private TestPlan plan;

        @Override
        public void testPlanExecutionStarted(TestPlan plan) {
            this.plan = plan;
        }

        @Override
        public void dynamicTestRegistered(TestIdentifier node) {
            dynamic.add(node);
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            Set<TestIdentifier> children = plan.getChildren(node);
            if (children.isEmpty()) {
                tests.add(node);
                skipped.add(node);
            }
            for (TestIdentifier child : children) {
                executionSkipped(child, reason);
            }
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            TestExecutionResult.Status status = result.getStatus();
            if (status == TestExecutionResult.Status.ABORTED) {
                executionSkipped(node, "");
            } else if (node.isTest()) {
                tests.add(node);
                if (status == TestExecutionResult.Status.SUCCESSFUL) {
                    passed.add(node);
                }
            } else if (status == TestExecutionResult.Status.FAILED) {
                String thrown = chainOf(result.getThrowable().orElse(null));
                failures.add(object("title", text(node.getDisplayName()), "thrown", thrown));
            }
        }

        String toJson(TestIdentifier test, boolean needsEarlier) {
            List<String> classes = new ArrayList<>();
            String method = "";
            for (TestIdentifier node = test; node != null; node = plan.getParent(node).orElse(null)) {
                TestSource source = node.getSource().orElse(null);
                if (source instanceof MethodSource) {
                    method = ((MethodSource) source).getMethodName();
                } else if (source instanceof ClassSource) {
                    classes.add(0, text(((ClassSource) source).getClassName()));
                }
            }
            return object(
                    "id", text(test.getUniqueId()),
                    "classes", array(classes),
                    "method", text(method),
                    "title", text(test.getDisplayName()),
                    "is_dynamic", dynamic.contains(test),
                    "is_skipped", skipped.contains(test),
                    "needs_earlier", needsEarlier);
        }
    }

    private static double cpuSeconds() {
        try {
            Object system = ManagementFactory.getOperatingSystemMXBean();
            return ((com.sun.management.OperatingSystemMXBean) system).getProcessCpuTime() / 1e9;
        } catch (RuntimeException | LinkageError unsupported) {
            return -1;
        }
    }

    /** Describes an exception and its causes. */
    private static String chainOf(Throwable thrown) {
        List<String> chain = new ArrayList<>();
        for (; thrown != null && chain.size() < MAX_CAUSES; thrown = thrown.getCause()) {
            List<String> frames = new ArrayList<>();
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (frames.size() < MAX_FRAMES) {
                    frames.add(object(
                            "class_name", text(frame.getClassName()),
                            "line", frame.getLineNumber()));
                }
            }
            chain.add(object(
                    "type", text(thrown.getClass().getName()),
                    "message", text(thrown.getMessage()),
                    "is_assertion", thrown instanceof AssertionError,
                    "frames", array(frames)));
        }
        return array(chain);
    }

    private static String object(Object... keysAndValues) {
        List<String> members = new ArrayList<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            members.add(new StringBuilder(text((String) keysAndValues[index]))
                    .append(':').append(keysAndValues[index + 1]).toString());
        }
        return "{".concat(String.join(",", members)).concat("}");
    }

    private static String array(List<String> values) {
        return "[".concat(String.join(",", values)).concat("]");
    }

    private static String text(String value) {
        StringBuilder json = new StringBuilder("\"");
        for (int index = 0; value != null && index < Math.min(value.length(), MAX_TEXT); index++) {
            char letter = value.charAt(index);
            if (letter < ' ' || letter == '"' || letter == '\\') {
                json.append(String.format("\\u%04x", (int) letter));
            } else {
                json.append(letter);
            }
        }
        return json.append('"').toString();
    }
}
