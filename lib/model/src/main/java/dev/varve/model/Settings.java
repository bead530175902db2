package dev.varve.model;

/**
 * The settings that apply to all entities.
 *
 * @param persistValidity whether historized tables store the end of each version in a column
 * @param resultViews whether entities have a {@code _result} view
 */
public record Settings(HashAlgorithm hashAlgorithm, boolean persistValidity, boolean resultViews) {
    public static final Settings DEFAULT = new Settings(HashAlgorithm.SHA1, true, true);

    public enum HashAlgorithm {
        MD5("MD5"),
        SHA1("SHA-1"),
        SHA256("SHA-256"),
        SHA512("SHA-512");

        private final String standardName;

        HashAlgorithm(String standardName) {
            this.standardName = standardName;
        }

        /** The name under which {@link java.security.MessageDigest} knows the algorithm. */
        public String standardName() {
            return standardName;
        }
    }
}
