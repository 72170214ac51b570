version: 2.1

jobs:
  lint:
    docker:
      - image: alpine:3.22
    resource_class: small
    steps:
      - run:
          name: Install rlint
          # Set RLINT_URL in the project's settings to where you keep the static binary.
          command: |
            apk add --no-cache git openssh-client
            wget -O /usr/local/bin/rlint "$RLINT_URL"
            chmod +x /usr/local/bin/rlint
      - checkout
      - run:
          name: Lint AWS
          command: rlint --config .aws_tflint.hcl --output junit=test-results/aws.xml terraform/aws
      - run:
          name: Lint Google
          when: always
          command: rlint --config .google_tflint.hcl --output junit=test-results/google.xml terraform/google
      - store_test_results:
          path: test-results

workflows:
  lint:
    jobs:
      - lint
