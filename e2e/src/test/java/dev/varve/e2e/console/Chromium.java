package dev.varve.e2e.console;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import dev.varve.e2e.harness.SharedVarve;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** Gives each {@link Visitor} parameter a window of its own in the machine's Chromium. Without one, skips the test. */
final class Chromium implements ExecutionCondition, ParameterResolver, TestExecutionExceptionHandler {
    private static final String ABSENT = "no chromium is on the PATH, so the console's browser tests are skipped";
    private static final ExtensionContext.Namespace OWN = ExtensionContext.Namespace.create(Chromium.class);

    private record Running(Playwright playwright, Browser browser) implements AutoCloseable {
        static Running start() {
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            return new Running(
                    playwright,
                    playwright
                            .chromium()
                            .launch(new BrowserType.LaunchOptions()
                                    .setExecutablePath(program().orElseThrow())));
        }

        @Override
        public void close() {
            playwright.close();
        }
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        if (program().isPresent()) {
            return ConditionEvaluationResult.enabled("chromium is on the PATH");
        }
        System.err.println(context.getDisplayName() + ": " + ABSENT);
        return ConditionEvaluationResult.disabled(ABSENT);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Visitor.class;
    }

    @Override
    public Visitor resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Running running =
                SharedVarve.store(context).computeIfAbsent(Running.class, unused -> Running.start(), Running.class);
        Visitor visitor = new Visitor(running.browser());
        context.getStore(OWN).put(visitor, visitor);
        context.getStore(OWN).put(Visitor.class, (Supplier<String>) visitor::state);
        return visitor;
    }

    /** Adds the state of the test's last visitor. */
    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        if (context.getStore(OWN).get(Visitor.class) instanceof Supplier<?> state) {
            throw new AssertionError(failure.getMessage() + "\nThe visitor is " + state.get(), failure);
        }
        throw failure;
    }

    private static Optional<Path> program() {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(folder -> Stream.of(Path.of(folder, "chromium"), Path.of(folder, "chromium-browser")))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
