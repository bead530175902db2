package dev.varve.standalone.harness;

import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives constructors and test methods the one {@link Varve} of the test run, so each test makes entities with
 * {@link Varve#fresh} names. With {@code -Dvarve.data=DIR} it is the Varve that already runs there.
 */
public final class SharedVarve implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Varve.class;
    }

    @Override
    public Varve resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
        String running = System.getProperty("varve.data");
        if (running != null) {
            return store.computeIfAbsent(Varve.class, unused -> new Varve(Path.of(running)), Varve.class);
        }
        return store.computeIfAbsent(VarveProcess.class, unused -> VarveProcess.started(), VarveProcess.class)
                .varve();
    }
}
