package dev.varve.e2e.harness;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** A Varve that accepts an OIDC issuer's tokens as well as its own. It has a small heap, and exits if that runs out. */
public record VarveWithOidc(VarveProcess process, LocalIssuer issuer) implements AutoCloseable {
    /** Hands test methods the one {@link VarveWithOidc} that all tests share. */
    public static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == VarveWithOidc.class;
        }

        @Override
        public VarveWithOidc resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return SharedVarve.store(context)
                    .computeIfAbsent(VarveWithOidc.class, unused -> start(), VarveWithOidc.class);
        }
    }

    /** Varve starts while the issuer is still down. */
    private static VarveWithOidc start() {
        LocalIssuer issuer = new LocalIssuer();
        Map<String, String> settings = new HashMap<>(issuer.settings());
        settings.put("VARVE_OIDC_OPERATORS", "varve-operator,data-team");
        settings.put("_JAVA_OPTIONS", "-Xmx384m -XX:+ExitOnOutOfMemoryError");
        VarveProcess process = VarveProcess.started(settings);
        issuer.start();
        return new VarveWithOidc(process, issuer);
    }

    public VarveClient varve() {
        return process.varve();
    }

    public HttpRequest.Builder stranger(String path) {
        return HttpRequest.newBuilder(URI.create(varve().connection("url") + path))
                .timeout(Duration.ofMinutes(2));
    }

    public HttpRequest.Builder bearing(String token, String path) {
        return stranger(path).header("Authorization", "Bearer " + token);
    }

    /** Runs the command with a token of the issuer. */
    public CommandResult attempt(String token, Object... words) {
        return varve().attemptWith(Map.of("VARVE_URL", varve().connection("url"), "VARVE_TOKEN", token), words);
    }

    @Override
    public void close() throws IOException {
        issuer.close();
        process.close();
    }
}
