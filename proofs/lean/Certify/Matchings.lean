import Certify.Convolution
import Certify.Leaves
/-! # Matchings are the convolutions of unit-demand functions -/
namespace Certify
variable {n S i : Nat} {f g h w : Nat → Rat} {trees : List (Nat → Rat)}

/-- The best matching of `S` into the trees: the first tree stays idle, or takes one item. -/
def matching (n : Nat) : List (Nat → Rat) → Nat → Rat
  | [], _ => 0
  | w :: rest, S => max (matching n rest S) (unitDemand (fun i => w i + matching n rest (diff S (2 ^ i))) n S)

def OXS (n : Nat) (f : Nat → Rat) : Prop :=
  ∃ trees : List (Nat → Rat), (∀ w ∈ trees, ∀ i < n, 0 ≤ w i) ∧ ∀ S < 2 ^ n, f S = matching n trees S

/-! ## Unit demand -/

theorem unitDemand_empty : unitDemand w n 0 = 0 := (unitDemand_polymatroid (n := n) n).1.1

theorem unitDemand_ge (hi : i < n) (has : S.testBit i) : w i ≤ unitDemand w n S := by
  induction n <;> simp only [unitDemand] <;> grind

theorem unitDemand_attained (w : Nat → Rat) (n S : Nat) :
    unitDemand w n S = 0 ∨ ∃ i < n, S.testBit i ∧ unitDemand w n S = w i := by
  induction n with
  | zero => exact .inl rfl
  | succ n ih =>
    by_cases last : S.testBit n ∧ unitDemand w n S ≤ w n
    · exact .inr ⟨n, by omega, last.1, by simp [unitDemand, Rat.max_def, last]⟩
    · rw [show unitDemand w (n + 1) S = unitDemand w n S by clear ih; simp only [unitDemand]; grind]
      exact ih.imp id fun ⟨i, hi, e⟩ => ⟨i, by omega, e⟩

theorem TakesBest.grossSubstitutes (best : TakesBest n f) (zero : f 0 = 0) : GrossSubstitutes n f := by
  refine ⟨(polymatroid_of_max zero best).2, fun S hS a ha b hb c hc _ _ _ _ _ _ => ?_⟩
  have one := fun i (hi : i < n) => best S hS _ (single_lt hi)
  have two := fun i (hi : i < n) j (hj : j < n) => best _ (insert_lt hS hi) _ (single_lt hj)
  rw [two a ha b hb, two a ha c hc, two b hb c hc, one a ha, one b hb, one c hc]
  clear one two best; grind (splits := 30) only [= Rat.max_def]

/-! ## One more tree is one more convolution -/

theorem Monotone.of_subset {A B : Nat} (mono : Monotone n f) (hB : B < 2 ^ n) (inside : A ||| B = B) : f A ≤ f B :=
  inside ▸ mono A (Nat.lt_of_le_of_lt (inside ▸ Nat.left_le_or) hB) B hB

theorem convolution_of_bounds (bounds : ∀ S < 2 ^ n,
    (∀ A, f (S &&& A) + g (diff S A) ≤ h S) ∧ ∃ A, h S ≤ f (S &&& A) + g (diff S A)) : Convolution n f g h :=
  fun S hS => have ⟨below, A, above⟩ := bounds S hS; ⟨below, A, Rat.le_antisymm (below A) above⟩

theorem convolution_tree (val : Valuation n g) : Convolution n (unitDemand w n) g fun S =>
    max (g S) (unitDemand (fun i => w i + g (diff S (2 ^ i))) n S) := by
  refine convolution_of_bounds fun S hS => ⟨fun A => ?_, ?_⟩
  · rcases unitDemand_attained w n (S &&& A) with e | ⟨i, hi, has, e⟩ <;> rw [e]
    · have := val.2.of_subset (A := diff S A) hS (by clear e val hS; unfold diff; itemwise)
      clear val e; grind only [= Rat.max_def]
    · rw [Nat.testBit_and, Bool.and_eq_true] at has
      have := val.2.of_subset (A := diff S A) (diff_inside hS (2 ^ i)) (by clear e val hS; unfold diff; itemwise)
      have := unitDemand_ge (w := fun i => w i + g (diff S (2 ^ i))) hi has.1
      clear val e; grind only [= Rat.max_def]
  · have idle : unitDemand w n (S &&& 0) + g (diff S 0) = g S := by simp [diff, unitDemand_empty, Rat.zero_add]
    rw [Rat.max_def]
    split
    · rcases unitDemand_attained (fun i => w i + g (diff S (2 ^ i))) n S with e | ⟨i, hi, has, e⟩ <;> rw [e]
      · exact ⟨0, idle.symm ▸ val.nonneg hS⟩
      · exact ⟨2 ^ i, Rat.add_le_add_right.2 (unitDemand_ge hi (by simp [has]))⟩
    · exact ⟨0, idle.symm ▸ Rat.le_refl⟩

theorem matching_valuation : Valuation n (matching n trees) := by
  induction trees with
  | nil => exact ⟨rfl, fun _ _ _ _ => Rat.le_refl⟩
  | cons w rest ih =>
    have conv : Convolution n _ _ (matching n (w :: rest)) := convolution_tree ih
    exact ⟨by rw [conv.empty, unitDemand_empty, ih.1, Rat.add_zero], conv.symm.monotone ih.2⟩

theorem matching_cons (w : Nat → Rat) (rest : List (Nat → Rat)) :
    Convolution n (unitDemand w n) (matching n rest) (matching n (w :: rest)) :=
  convolution_tree matching_valuation

theorem convolution_zero (mono : Monotone n f) : Convolution n (fun _ => 0) f f := fun S hS =>
  ⟨fun A => by rw [Rat.zero_add]; exact mono.of_subset hS (by clear mono hS; unfold diff; itemwise),
    0, by simp [diff, Rat.zero_add]⟩

theorem matching_one : ∀ S < 2 ^ n, matching n [w] S = unitDemand w n S :=
  (matching_cons w []).unique (convolution_zero (unitDemand_polymatroid n).1.2).symm

theorem matching_matroidRank (units : ∀ w ∈ trees, ∀ i < n, w i = 0 ∨ w i = 1) :
    MatroidRank n (matching n trees) := by
  induction trees with
  | nil => exact TakesBest.matroidRank (fun _ _ _ _ => by simp only [matching]; decide) rfl fun _ _ => .inl rfl
  | cons w rest ih =>
    rw [List.forall_mem_cons] at units
    refine (matching_cons w rest).matroidRank ((unitDemand_takesBest n).matroidRank unitDemand_empty fun i _ => ?_)
      (ih units.2)
    exact (unitDemand_attained w n _).elim .inl fun ⟨j, hj, _, e⟩ => e ▸ units.1 j hj

theorem Convolution.assoc {fg gh all : Nat → Rat} (left : Convolution n f g fg) (right : Convolution n g h gh)
    (whole : Convolution n f gh all) : Convolution n fg h all := by
  refine convolution_of_bounds fun S hS => ⟨fun A => ?_, ?_⟩
  · obtain ⟨B, tight⟩ := (left _ (inter_lt (B := A) hS)).2
    have outer := (whole S hS).1 (A &&& B)
    have inner := (right _ (diff_inside hS (A &&& B))).1 A
    clear left right whole hS
    rw [show diff S (A &&& B) &&& A = diff (S &&& A) B by clear tight outer inner; unfold diff; itemwise,
      show diff (diff S (A &&& B)) A = diff S A by clear tight outer inner; unfold diff; itemwise] at inner
    rw [Nat.and_assoc] at tight
    grind only
  · obtain ⟨A, outer⟩ := (whole S hS).2
    obtain ⟨B, inner⟩ := (right _ (diff_inside hS A)).2
    have below := (left _ (inter_lt (B := A ||| B) hS)).1 A
    clear left right whole hS
    rw [show S &&& (A ||| B) &&& A = S &&& A by clear below outer inner; itemwise,
      show diff (S &&& (A ||| B)) A = diff S A &&& B by clear below outer inner; unfold diff; itemwise] at below
    rw [show diff (diff S A) B = diff S (A ||| B) by clear below outer inner; unfold diff; itemwise] at inner
    exact ⟨A ||| B, by grind only⟩

theorem matching_append (first second : List (Nat → Rat)) :
    Convolution n (matching n first) (matching n second) (matching n (first ++ second)) := by
  induction first with
  | nil => exact convolution_zero matching_valuation.2
  | cons w rest ih => exact (matching_cons w rest).assoc ih (matching_cons w _)

/-! ## OXS is the least class that holds unit demand and is closed under convolution -/

theorem TakesBest.oxs (best : TakesBest n f) (zero : f 0 = 0) : OXS n f := by
  refine ⟨[fun i => f (2 ^ i)], List.forall_mem_singleton.2 fun i hi =>
    (polymatroid_of_max zero best).1.nonneg (single_lt hi), fun S hS => ?_⟩
  rw [matching_one S hS]
  exact unitDemand_of_local zero (fun i hi S hS => best S (Nat.lt_trans hS (single_lt hi)) _ (single_lt hi)) S hS

theorem Convolution.oxs (conv : Convolution n f g h) : OXS n f → OXS n g → OXS n h :=
  fun ⟨first, pf, ef⟩ ⟨second, pg, eg⟩ => ⟨first ++ second, List.forall_mem_append.2 ⟨pf, pg⟩,
    conv.unique ((matching_append first second).congr ef eg fun _ _ => rfl)⟩

theorem OXS.induction {P : (Nat → Rat) → Prop} (oxs : OXS n f) (unit : ∀ f, TakesBest n f → f 0 = 0 → P f)
    (join : ∀ f g h, Convolution n f g h → P f → P g → P h) : P f := by
  obtain ⟨trees, -, same⟩ := oxs
  induction trees generalizing f with
  | nil =>
    refine unit f (fun A hA B hB => ?_) (same 0 (Nat.two_pow_pos n))
    simp only [same A hA, same B hB, same _ (Nat.or_lt_two_pow hA hB), matching]; decide
  | cons w rest ih =>
    exact join _ _ f ((matching_cons w rest).congr (fun _ _ => rfl) (fun _ _ => rfl) same)
      (unit _ (unitDemand_takesBest n) unitDemand_empty) (ih fun _ _ => rfl)

theorem OXS.grossSubstitutes (oxs : OXS n f) : GrossSubstitutes n f :=
  oxs.induction (fun _ => TakesBest.grossSubstitutes) fun _ _ _ => Convolution.grossSubstitutes

theorem OXS.polymatroid (oxs : OXS n f) : Polymatroid n f :=
  ⟨(oxs.induction (P := XOS n) (fun _ best zero => (polymatroid_of_max zero best).xos)
    fun _ _ _ => Convolution.xos).valuation, oxs.grossSubstitutes.1⟩

end Certify
