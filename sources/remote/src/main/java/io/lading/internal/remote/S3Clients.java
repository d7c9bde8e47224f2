package io.lading.internal.remote;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.StoppedException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Makes a client from the usual AWS settings, and words its failures. The SDK's own words may quote a secret. */
final class S3Clients {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    /** The SDK's own three or four are over within a second, and a large load makes tens of thousands of requests. */
    private static final int ATTEMPTS = 8;

    private S3Clients() {}

    static S3Client create(String name) {
        try {
            AwsCredentialsProvider credentials = credentials(name);
            boolean otherEndpoint;
            try (S3Client probe = builder(credentials).region(Region.US_EAST_1).build()) {
                otherEndpoint =
                        probe.serviceClientConfiguration().endpointOverride().isPresent();
            }
            return builder(credentials)
                    .region(region(otherEndpoint))
                    .forcePathStyle(otherEndpoint)
                    .crossRegionAccessEnabled(!otherEndpoint)
                    .overrideConfiguration(
                            settings -> settings.retryStrategy(retries -> retries.maxAttempts(attempts())))
                    .build();
        } catch (LadingException e) {
            throw e;
        } catch (RuntimeException e) {
            throw failure(name, e);
        }
    }

    private static int attempts() {
        return SdkSystemSetting.AWS_MAX_ATTEMPTS.getIntegerValue().orElse(ATTEMPTS);
    }

    private static S3ClientBuilder builder(AwsCredentialsProvider credentials) {
        return S3Client.builder()
                .credentialsProvider(credentials)
                // A range has no checksum, and some servers refuse a request that mentions one.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(UrlConnectionHttpClient.builder().connectionTimeout(CONNECT_TIMEOUT));
    }

    private static AwsCredentialsProvider credentials(String name) {
        AwsCredentialsProvider credentials =
                DefaultCredentialsProvider.builder().build();
        try {
            credentials.resolveCredentials();
            return credentials;
        } catch (SdkClientException e) {
            throw new RefusedException(name + ": found no AWS credentials. Set AWS_ACCESS_KEY_ID and"
                    + " AWS_SECRET_ACCESS_KEY, or set AWS_PROFILE to a profile that is signed in.");
        }
    }

    /** With none set any will do, since AWS redirects to the bucket's own. */
    private static Region region(boolean otherEndpoint) {
        AwsRegionProvider settings = otherEndpoint
                ? new AwsRegionProviderChain(new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
                : new DefaultAwsRegionProviderChain();
        return new AwsRegionProviderChain(settings, () -> Region.US_EAST_1).getRegion();
    }

    static LadingException failure(String name, RuntimeException failure) {
        if (failure instanceof S3Exception answer) {
            return answered(name, answer);
        }
        IOException network = ClientFailures.innermost(failure, IOException.class);
        if (network != null || Thread.currentThread().isInterrupted()) {
            String reason = network == null ? "stopped" : ClientFailures.firstLine(network);
            String kind = network instanceof UnknownHostException ? "unknown host " : "";
            return new StoppedException("Cannot read " + name + ": " + kind + reason + ".", network);
        }
        return new RefusedException(name + ": the AWS settings cannot be used ("
                + failure.getClass().getSimpleName()
                + "). Check the bucket's name, the region, the profile's files and their sign-in, and that"
                + " AWS_ENDPOINT_URL, if set, starts with http:// or https://.");
    }

    private static LadingException answered(String name, S3Exception answer) {
        int status = answer.statusCode();
        String code =
                answer.awsErrorDetails() == null || answer.awsErrorDetails().errorCode() == null
                        ? "HTTP " + status
                        : answer.awsErrorDetails().errorCode();
        if ((status >= 500 && status != 501) || status == 408 || status == 429 || code.equals("RequestTimeout")) {
            return new StoppedException("Cannot read " + name + ": S3 answered " + code + ".", null);
        }
        // A long load can outlast a session. As a refusal, that would discard what it has written.
        if (code.equals("ExpiredToken") || code.equals("TokenRefreshRequired")) {
            return new StoppedException(
                    "Cannot read " + name + ": the AWS credentials have expired. Renew them.", null);
        }
        String cause = switch (code) {
            case "NoSuchBucket" -> "no such bucket.";
            case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken" ->
                "S3 does not accept the AWS credentials (" + code + ").";
            case "InvalidObjectState" -> "the object is archived. Restore it first.";
            case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
                "the bucket is in another region (" + code + "). Set AWS_REGION.";
            case "AccessDenied", "HTTP 403" ->
                "permission denied. Reading needs s3:GetObject, a folder or glob also s3:ListBucket, and an object"
                        + " under a KMS key kms:Decrypt.";
            default -> status == 404 ? "no such file." : "S3 answered " + code + ".";
        };
        return new RefusedException(name + ": " + cause);
    }
}
