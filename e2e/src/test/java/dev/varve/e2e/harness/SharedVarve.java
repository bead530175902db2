package dev.varve.e2e.harness;

import dev.varve.model.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives constructors and test methods the one {@link Varve} of the test run, so each test makes entities with
 * {@link Varve#fresh} names. With {@code -Dvarve.data=DIR} it is the Varve that already runs there.
 */
public final class SharedVarve implements ParameterResolver, AfterAllCallback {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Varve.class;
    }

    @Override
    public Varve resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext.Store store = store(context);
        String running = System.getProperty("varve.data");
        if (running != null) {
            return store.computeIfAbsent(Varve.class, unused -> new Varve(Path.of(running)), Varve.class);
        }
        return store.computeIfAbsent(Running.class, unused -> start(), Running.class)
                .varve();
    }

    /** It outlasts a run of the engine, since a fork of the build has one for each test class. */
    public static ExtensionContext.Store store(ExtensionContext context) {
        return context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL);
    }

    private static Running start() {
        return Boolean.getBoolean("varve.containers") ? InContainers.started() : VarveProcess.started();
    }

    /** Deletes every entity, so that no class meets another's rejects or halted streams when it waits. */
    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        Running process = store(context).get(Running.class, Running.class);
        if (process == null) {
            return;
        }
        Varve varve = process.varve();
        List<String> left = new ArrayList<>(
                List.of(Json.MAPPER.readValue(varve.get("/api/entities").body(), String[].class)));
        // A parent can go only after its children.
        boolean deleted = true;
        while (deleted) {
            deleted = left.removeIf(
                    slug -> varve.attempt("delete", slug, "--force").status() == 0);
        }
    }
}
