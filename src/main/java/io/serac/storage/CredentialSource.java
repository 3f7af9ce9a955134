package io.serac.storage;

import io.trino.spi.security.ConnectorIdentity;

/** The catalog that vends storage credentials. */
public interface CredentialSource {
    /** The credentials to use now, on any node, in place of those that came with a table and may be about to expire. */
    VendedCredentials current(VendedCredentials original, ConnectorIdentity user);
}
