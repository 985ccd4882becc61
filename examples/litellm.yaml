# LiteLLM masks each prompt through inkveil, and refuses the request if inkveil cannot answer.
#
#   inkveil serve
#   INKVEIL_URL=http://127.0.0.1:3000 UPSTREAM_URL=https://api.openai.com/v1 UPSTREAM_KEY=... \
#       LITELLM_MASTER_KEY=sk-... litellm --config examples/litellm.yaml

model_list:
  - model_name: chat
    litellm_params:
      model: openai/gpt-4o-mini
      api_base: os.environ/UPSTREAM_URL
      api_key: os.environ/UPSTREAM_KEY

general_settings:
  master_key: os.environ/LITELLM_MASTER_KEY

guardrails:
  - guardrail_name: inkveil
    litellm_params:
      guardrail: presidio
      mode: pre_call
      default_on: true
      presidio_filter_scope: input
      presidio_analyzer_api_base: os.environ/INKVEIL_URL
      presidio_anonymizer_api_base: os.environ/INKVEIL_URL
      # Keep this table. Without it, LiteLLM sends a prompt on unmasked whenever the analyzer gives an error.
      # These are the labels of inkveil's default policy. BLOCK in place of MASK refuses the request.
      pii_entities_config:
        PERSON: MASK
        ADDRESS: MASK
        EMAIL_ADDRESS: MASK
        PHONE_NUMBER: MASK
        IBAN_CODE: MASK
        CREDIT_CARD: MASK
        ACCOUNT: MASK
        NATIONAL_ID: MASK
        PERSONAL_ID: MASK
        BIRTH_DATE: MASK
        AGE: MASK
        USERNAME: MASK
        IP_ADDRESS: MASK
        MAC_ADDRESS: MASK
        SECRET: MASK
