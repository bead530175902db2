package dev.varve.importworker.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.varve.importworker.capture.source.SourceLogin;
import dev.varve.importworker.capture.source.TlsFiles;
import dev.varve.importworker.capture.state.CaptureStore;
import dev.varve.importworker.model.Secrets;
import dev.varve.model.Source;
import dev.varve.model.error.Refusal;
import dev.varve.platform.failure.Failures;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** How this installation logs in to a source, and the name it goes by there. */
@Singleton
public class SourceDatabases {
    private final Secrets secrets;
    private final CaptureStore captures;
    private final Vertx vertx;

    SourceDatabases(Secrets secrets, CaptureStore captures, Vertx vertx) {
        this.secrets = secrets;
        this.captures = captures;
        this.vertx = vertx;
    }

    /** The publication's name and the start of each slot's: unique to this installation and source. */
    public String identity(String source) {
        return "varve_"
                + Hashing.sha256()
                        .hashString(captures.installation() + source, UTF_8)
                        .toString()
                        .substring(0, 16);
    }

    public SourceLogin login(Source.Database source) {
        String password = read(source.passwordSecret());
        Source.Tls tls = source.tls();
        return new SourceLogin(source, password == null ? "" : password, tls == null ? null : files(tls));
    }

    private TlsFiles files(Source.Tls tls) {
        String authority = read(tls.caSecret());
        String certificate = read(tls.certificateSecret());
        String key = read(tls.keySecret());
        try {
            return new TlsFiles(vertx, authority, certificate, key);
        } catch (Exception e) {
            throw new Refusal("The TLS secrets must be PEM certificates and an unencrypted PEM key (%s)."
                    .formatted(Failures.cause(e)));
        }
    }

    private @Nullable String read(@Nullable String secret) {
        return secret == null ? null : secrets.read(secret);
    }
}
