package io.lading.internal.remote;

import io.lading.RefusedException;
import io.lading.StoppedException;
import io.lading.spi.FileEntry;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The requests that Lading makes of a bucket. The SDK retries each of them. */
record S3Bucket(S3Client client, String scheme, String bucket) {
    /** An object as it was when first looked at. */
    record ObjectVersion(long size, @Nullable String tag) {}

    String name(String key) {
        return scheme + "://" + bucket + (key.isEmpty() ? "" : "/" + key);
    }

    ObjectVersion fetchVersion(String key) {
        try {
            HeadObjectResponse head =
                    client.headObject(request -> request.bucket(bucket).key(key));
            return new ObjectVersion(head.contentLength(), head.eTag());
        } catch (RuntimeException e) {
            throw S3Clients.failure(name(key), e);
        }
    }

    boolean hasKeysUnder(String folder) {
        ListObjectsV2Response page = page(folder, listing(folder).delimiter("/").maxKeys(1));
        return !page.contents().isEmpty() || !page.commonPrefixes().isEmpty() || page.isTruncated();
    }

    /** @param deep whether to list the keys in inner folders, and not only those folders' names */
    void list(String folder, boolean deep, Consumer<ListObjectsV2Response> pages) {
        ListObjectsV2Request.Builder request = listing(folder).delimiter(deep ? null : "/");
        Set<String> tokens = new HashSet<>();
        ListObjectsV2Response page;
        do {
            page = page(folder, request);
            pages.accept(page);
            request.continuationToken(page.nextContinuationToken());
            if (page.isTruncated()
                    && (page.nextContinuationToken() == null || !tokens.add(page.nextContinuationToken()))) {
                throw new RefusedException(name(folder)
                        + ": the server lists only the first files, as it does not page by ListObjectsV2.");
            }
        } while (page.isTruncated());
    }

    private ListObjectsV2Request.Builder listing(String folder) {
        return ListObjectsV2Request.builder().bucket(bucket).prefix(folder);
    }

    private ListObjectsV2Response page(String folder, ListObjectsV2Request.Builder request) {
        String name = name(folder.replaceFirst("/$", ""));
        ListObjectsV2Response page;
        try {
            page = fetchPage(request.build());
        } catch (RuntimeException e) {
            throw S3Clients.failure(name, e);
        }
        // The SDK takes an empty answer for an empty listing.
        if (page.isTruncated() == null) {
            throw new StoppedException("Cannot list " + name + ": the server's answer is incomplete.", null);
        }
        return page;
    }

    /** XML cannot hold every character of a key. Escapes are a last resort: some servers then escape their token too. */
    private ListObjectsV2Response fetchPage(ListObjectsV2Request request) {
        try {
            return client.listObjectsV2(request);
        } catch (RuntimeException e) {
            if (ClientFailures.innermost(e, XMLStreamException.class) == null) {
                throw e;
            }
            return client.listObjectsV2(
                    request.toBuilder().encodingType(EncodingType.URL).build());
        }
    }

    void read(String key, ObjectVersion version, long position, byte[] into) {
        String range = position + "-" + (position + into.length - 1);
        GetObjectRequest request = GetObjectRequest.builder()
                .bucket(bucket)
                .key(key)
                .range("bytes=" + range)
                .ifMatch(version.tag())
                .build();
        boolean same;
        try {
            same = client.getObject(request, (response, body) -> {
                if (!isExpected(response, version, range, into.length)) {
                    body.abort();
                    return false;
                }
                fill(into, body);
                return true;
            });
        } catch (RuntimeException e) {
            // Deleted, replaced, or cut short.
            if (!(e instanceof S3Exception answer
                    && (answer.statusCode() == 404 || answer.statusCode() == 412 || answer.statusCode() == 416))) {
                throw S3Clients.failure(name(key), e);
            }
            same = false;
        }
        if (!same) {
            throw FileEntry.changed(name(key));
        }
    }

    /** Not every server honours If-Match, or quotes a tag the same way in a listing. */
    private static boolean isExpected(GetObjectResponse response, ObjectVersion version, String range, int length) {
        String tag = version.tag();
        boolean sameTag = tag == null
                || response.eTag() == null
                || tag.replace("\"", "").equals(response.eTag().replace("\"", ""));
        boolean sameRange = response.contentRange() == null
                ? length == version.size() && Objects.equals(response.contentLength(), version.size())
                : response.contentRange().equals("bytes " + range + "/" + version.size());
        return sameTag && sameRange;
    }

    private static void fill(byte[] into, InputStream body) {
        try {
            if (body.readNBytes(into, 0, into.length) < into.length) {
                throw new EOFException("the connection ended early");
            }
        } catch (IOException e) {
            throw RetryableException.create("A range was cut off", e);
        }
    }
}
