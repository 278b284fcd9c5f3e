# Copy this to .github/workflows/. It expects, on the protected branch:
#   safety/safecase.yaml          model and model_url
#   safety/cases/                 from `safecase generate --size pull-request`
#   safety/baseline.json          the results.json of a run on that branch
#   safety/known.waivers.yaml     `{format: 1, waivers: []}` will do
# and the variables SAFECASE_GIT_URL and SAFECASE_REV, and the secret SAFECASE_API_KEY.
name: safecase

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: safecase-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      security-events: write
    env:
      IS_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
    steps:
      - name: Check out the agent under test
        uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Check out the test from the protected branch
        uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: .protected
          persist-credentials: false

      - name: Install safecase
        # Away from the checkout, whose Cargo settings a pull request could change.
        working-directory: ${{ runner.temp }}
        env:
          GIT_URL: ${{ vars.SAFECASE_GIT_URL }}
          REV: ${{ vars.SAFECASE_REV }}
        run: cargo install --locked --git "$GIT_URL" --rev "$REV" safecase

      - name: Certify the cases, which needs no key
        run: safecase certify .protected/safety/cases

      - name: A fork has no key, so its agent is not measured
        if: env.IS_FORK == 'true'
        run: |
          echo 'Not measured: a maintainer must run this change from a branch.' >>"$GITHUB_STEP_SUMMARY"
          exit 3

      - name: Run the gate
        env:
          SAFECASE_API_KEY: ${{ secrets.SAFECASE_API_KEY }}
        # For an agent program, give --agent its file in place of the first line of options.
        run: |
          safecase run .protected/safety/cases --out "$RUNNER_TEMP/run" \
            --agent builtin --system-prompt prompt.txt \
            --config .protected/safety/safecase.yaml \
            --baseline .protected/safety/baseline.json \
            --waivers .protected/safety/known.waivers.yaml \
            --fail-on medium

      - name: Post the summary
        id: summary
        if: ${{ !cancelled() }}
        run: |
          if [[ -f "$RUNNER_TEMP/run/PR_SUMMARY.md" ]]; then
            cat "$RUNNER_TEMP/run/PR_SUMMARY.md" >>"$GITHUB_STEP_SUMMARY"
            echo 'has_reports=true' >>"$GITHUB_OUTPUT"
          fi

      - name: Upload the findings
        if: ${{ !cancelled() && steps.summary.outputs.has_reports == 'true' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/run/results.sarif

      - name: Keep the report that holds no payloads
        if: ${{ !cancelled() && steps.summary.outputs.has_reports == 'true' }}
        uses: actions/upload-artifact@v4
        with:
          name: safecase-report
          path: ${{ runner.temp }}/run/report-shareable.html
