package dev.varve.e2e.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;

/** A server's self-signed certificate for 127.0.0.1, and its key, as PEM. */
public record Certificate(String pem, String key) {
    private static final String PASSWORD = "changeit";

    public static Certificate create(Path folder) throws IOException, GeneralSecurityException {
        Path file = folder.resolve("server.p12");
        ExternalProgram.run(
                Map.of(),
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=server",
                "-ext",
                "san=ip:127.0.0.1",
                "-alias",
                "server",
                "-keystore",
                file,
                "-storepass",
                PASSWORD);
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        return new Certificate(
                pem("CERTIFICATE", store.getCertificate("server").getEncoded()),
                pem(
                        "PRIVATE KEY",
                        store.getKey("server", PASSWORD.toCharArray()).getEncoded()));
    }

    /** Both in one file that only its owner can read. */
    public Path write(Path file) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(file, pem + key), PosixFilePermissions.fromString("rw-------"));
    }

    private static String pem(String label, byte[] bytes) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes));
    }
}
